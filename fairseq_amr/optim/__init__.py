"""Internal: fairseq optimizers."""
