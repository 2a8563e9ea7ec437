"""Works through any number of items in constant memory, on all cores or GPUs, and in order."""
