"""Internal: an n-gram language model, its estimation and the ARPA format."""
