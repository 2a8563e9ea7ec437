"""Internal: scores for generated sentences."""
