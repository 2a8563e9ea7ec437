"""How graphs and sentences become a model's tokens, and tokens a sentence again."""
