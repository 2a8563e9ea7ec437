"""A text-to-AMR model."""
