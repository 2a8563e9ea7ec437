"""Nitrogen (Langkilde and Knight 1998): a written grammar, and a language model to choose."""
