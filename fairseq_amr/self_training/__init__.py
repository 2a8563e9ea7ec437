"""Internal: parsing plain text, and the paired training of Konstas et al. (2017)."""
