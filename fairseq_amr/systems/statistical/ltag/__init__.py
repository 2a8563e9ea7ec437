"""FERGUS (Bangalore and Rambow 2000), with a tree-adjoining grammar induced from pairs."""
