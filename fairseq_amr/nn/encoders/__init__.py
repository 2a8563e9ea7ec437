"""Encoders of a graph. Any of them goes with any decoder that copies."""
