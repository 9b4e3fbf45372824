"""Run the queries of strangers: take one apart, vet it, write it out again, and run it within limits."""
