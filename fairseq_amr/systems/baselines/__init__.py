"""The neural systems that Wang, Wan and Jin (2020) compare with."""
