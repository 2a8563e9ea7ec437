"""The parts of benchmarks/speed.py.

The driving process imports no torch, since on Linux a child's peak memory starts from its parent's.
Only the modules in `engines` do, each inside a worker.
"""
