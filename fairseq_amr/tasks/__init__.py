"""Internal: fairseq tasks. fairseq imports every module here when given `--user-dir`."""
