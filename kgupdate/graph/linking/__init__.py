"""Settle which of the store's entities a name means."""
