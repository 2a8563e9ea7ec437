#!/usr/bin/env bash
# Runs rows of the paper's tables by name, and prints the table. See docs/recipes.md, or --help.
source "$(dirname "$0")/../environment.sh"
PYTHONPATH=$ROOT/recipes${PYTHONPATH:+:$PYTHONPATH} exec python -m experiments "$@"
