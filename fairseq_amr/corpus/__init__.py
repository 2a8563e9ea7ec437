"""Internal: reading corpora and preparing them for fairseq."""
