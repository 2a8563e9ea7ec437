"""Internal: words, their spelling as tokens, and tokenisation."""
