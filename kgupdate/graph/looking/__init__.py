"""Look at the store without changing it."""
