"""The HTTP service and its page, which need the `serve` extra. `records` alone does not."""
