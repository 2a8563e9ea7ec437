"""Packed forests, their search with a language model, and k-best lists."""
