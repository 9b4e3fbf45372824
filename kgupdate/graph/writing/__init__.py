"""Decide what a batch changes, and commit that whole."""
