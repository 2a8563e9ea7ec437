"""The synchronous node replacement grammar of Song et al. (2017)."""
