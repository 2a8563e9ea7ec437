"""Does this sentence say this graph? The matcher checks the words, and the parser the relations."""
