"""Internal: search."""
