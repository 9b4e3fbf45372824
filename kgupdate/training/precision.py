"""Train in bfloat16 where the CPU has all the instructions for it."""

import torch


def quickest_precision() -> torch.autocast:
    """oneDNN's own check also passes CPUs that only emulate them, or that have none for the backward pass."""
    return torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported())
