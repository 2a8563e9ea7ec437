"""A Hugging Face T5 or BART as a generator. transformers is imported on first use."""
