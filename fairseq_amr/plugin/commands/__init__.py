"""Internal: checks the command lines of fairseq's own commands, before any work is done."""
