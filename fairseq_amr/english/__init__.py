"""English words: their forms, numbers, negation and tables."""
