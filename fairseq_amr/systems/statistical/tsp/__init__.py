"""Generation as a travelling salesman problem (Song et al. 2016)."""
