"""Sentences that the model reads as plain statements, and that are not. The labels hold too few for it to learn."""
