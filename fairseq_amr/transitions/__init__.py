"""Internal: the cache transition system of Gildea, Satta and Peng (2018). No torch."""
