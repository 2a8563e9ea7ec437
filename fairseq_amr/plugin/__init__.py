"""All that imports fairseq: the adapters through which its commands train and run our networks."""
