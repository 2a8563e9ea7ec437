#!/usr/bin/env bash
# The general corpus with the open gold corpora, of which Minecraft is cut to a thousand pairs.
#   AMR_PAIRS   train on only this many of the general corpus's pairs; 0 is allowed (all)
#   AMR_EPOCHS  the epochs to train for (15, or 3 for pretrained)
source "$(dirname "$0")/../settings.sh"

whole_number AMR_PAIRS 0
whole_number AMR_EPOCHS 1
default_system graph_transformer_faithful
WORK_SUFFIX=${AMR_PAIRS-}
CORPUS=("general.py ${AMR_PAIRS:+--pairs $AMR_PAIRS} {}")
CANONICAL=(all)
AVERAGED=(last)

TRAIN_FLAGS=(--validate-interval 2 --save-interval-updates 500 --keep-interval-updates 1)
if [ "$SYSTEM" = pretrained ]; then
  EPOCHS=${AMR_EPOCHS:-3} BATCH_TOKENS=500
else
  EPOCHS=${AMR_EPOCHS:-15} BATCH_TOKENS=1200
  TRAIN_FLAGS+=(--dropout 0.2 --weight-decay 0.1)
fi

run_recipe
