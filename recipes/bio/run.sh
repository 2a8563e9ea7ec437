#!/usr/bin/env bash
# Bio AMR v0.8 alone: the first 838 training pairs, and the official dev and test sets.
source "$(dirname "$0")/../settings.sh"

CORPUS=('open_amr.py --only bio {}')
UPDATES=1200 BATCH_TOKENS=600 BLEU_EVERY=5

run_recipe
