"""Internal: torch blocks. Equation numbers are those of Wang, Wan and Jin (2020)."""
