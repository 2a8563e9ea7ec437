"""Internal: `fairseq-amr fine-tune`, from a corpus to a model folder by the stock commands."""
