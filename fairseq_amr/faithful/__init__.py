"""Internal: the parts of faithful generation that work on graphs and text, for any system."""
