"""Torch blocks that several systems share, and the beam search."""
