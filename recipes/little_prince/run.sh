#!/usr/bin/env bash
# The Little Prince v1.6 alone, in its official split: 1,274 training pairs.
source "$(dirname "$0")/../settings.sh"

CORPUS=('open_amr.py --only little_prince {}')
UPDATES=1000 BATCH_TOKENS=600 BLEU_EVERY=5

run_recipe
