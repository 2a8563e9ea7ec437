#!/usr/bin/env bash
# The whole path in a few minutes, on a synthetic corpus. Its score says nothing about real text.
source "$(dirname "$0")/../settings.sh"

EXAMPLES=$ROOT/recipes/demo/everyday.amr
CORPUS=('demo.py {}')
CANONICAL=(all)
UPDATES=600 BATCH_TOKENS=500 BLEU_EVERY=5
TRAIN_FLAGS=(--encoder-layers 3 --dropout 0.05)
[[ $SYSTEM != *transformer* ]] || TRAIN_FLAGS+=(--decoder-layers 2)

run_recipe
