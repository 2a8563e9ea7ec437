"""Internal: which words of a sentence say which nodes of its graph. Start at `aligner`."""
