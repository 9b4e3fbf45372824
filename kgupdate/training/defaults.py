"""The recipe of the shipped model."""

BASE = "intfloat/e5-small-v2"
LAYERS = 10
EPOCHS = 6
