"""Internal: the graph type, and its PENMAN and one-line forms."""
