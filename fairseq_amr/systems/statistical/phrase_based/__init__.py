"""Phrase-based translation of a linearised graph (Pourdamghani et al. 2016)."""
