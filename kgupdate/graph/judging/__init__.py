"""Give each mention its verdict and its fact."""
