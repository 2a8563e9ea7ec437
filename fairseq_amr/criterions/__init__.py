"""Internal: fairseq criterions."""
