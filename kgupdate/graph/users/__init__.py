"""Read the graph that the user already has, in its own vocabulary."""
