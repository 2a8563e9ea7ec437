"""The Graph Transformer with copying (Wang, Wan and Jin 2020)."""
