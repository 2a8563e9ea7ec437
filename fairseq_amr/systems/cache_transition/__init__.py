"""The cache transition system of Jin's survey, its oracle, and the generator that follows it."""
