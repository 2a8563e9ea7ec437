"""Pairs of graphs with the same words and different meanings, and a judge of their sentences.

A model wrote the templates and the judge. The search never sees them, and no item was chosen or
changed for how a generator does on it.
"""
