"""Internal: the statistical and grammar-based generators. None of them needs torch.

Each turns a tree of concepts into a space of derivations. They share the search of that space, the
language model, and the tuning of the weights that rank derivations.
"""
