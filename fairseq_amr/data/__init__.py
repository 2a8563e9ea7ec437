"""Internal: the dictionary, and the way from binarized lines to batches of tensors."""
