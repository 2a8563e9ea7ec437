"""The HTTP service and its page, which need the `serve` extra. `records` and `limits` do not."""
