#!/usr/bin/env bash
# Fine-tunes a model on the open mix and the everyday grammar. --system must name the model's own.
#   AMR_MODEL  the model's folder
source "$(dirname "$0")/../settings.sh"

default_system pretrained
SYSTEMS=(pretrained graph_transformer_faithful)
AVERAGED=(last)

if [ -f "${AMR_MODEL-}/manifest.json" ]; then
  START_MODEL=$(cd "$AMR_MODEL" && pwd) # a folder called default is not the built-in model
else
  START_MODEL='' WRONG_CALL='set AMR_MODEL to a model folder'
fi
if [ "$SYSTEM" = pretrained ]; then # one epoch
  pairs=8000 UPDATES=740 BATCH_TOKENS=500 TRAIN_FLAGS=(--lr 8e-4)
else # seven epochs
  pairs=10000 UPDATES=1600 BATCH_TOKENS=1200
  TRAIN_FLAGS=(--lr 1e-3 --dropout 0.15 --weight-decay 0.1)
fi
CORPUS=(
  'open_amr.py {}'
  'capitalize.py {}/train/minecraft.amr'
  "everyday.py {}/train/everyday.amr $pairs"
)
TRAIN_FLAGS+=(--init-model "$START_MODEL" --warmup-updates 30 --disable-validation)
TRAIN_FLAGS+=(--save-interval-updates 200 --keep-interval-updates 1)
TRAIN_INPUTS=("$START_MODEL")

run_recipe
