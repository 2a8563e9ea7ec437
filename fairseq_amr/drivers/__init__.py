"""Internal: what the task does differently for each family of models."""
