"""A folder for each system. `table` lists them."""
