"""The tree transducer of Flanigan et al. (2016)."""
