"""The built-in parser: each word says its nodes, and every pair of nodes is scored as an edge."""
