"""What all neural systems share: options, batches, steering, storage."""
