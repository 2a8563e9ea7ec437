"""Internal: fairseq models, each composed of an encoder and a decoder."""
