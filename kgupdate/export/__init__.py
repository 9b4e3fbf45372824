"""Give the graph back. Each module of `formats/` adds formats, and `exporting.export` finds them."""
