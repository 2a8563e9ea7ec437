"""Internal: what a sentence says of a graph, by one matcher."""
