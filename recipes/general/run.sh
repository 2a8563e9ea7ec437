#!/usr/bin/env bash
# The general corpus with the open gold corpora, of which Minecraft is cut to a thousand pairs.
#   AMR_PAIRS   train on only this many of the general corpus's pairs; 0 is allowed (all)
#   AMR_EPOCHS  the epochs to train for (15, or 3 for pretrained)
source "$(dirname "$0")/../stages.sh"

SYSTEM=graph_transformer_faithful
AVERAGED=(last)
CANONICAL="$NEURAL $CLASSICAL"

for_system() {
  [[ ${AMR_PAIRS:-0} =~ ^[0-9]+$ ]] || wrong_call "AMR_PAIRS must be a whole number"
  [[ ${AMR_EPOCHS:-1} =~ ^[1-9][0-9]*$ ]] || wrong_call "AMR_EPOCHS must be a whole number above 0"
  NAME=$NAME${AMR_PAIRS:+-$AMR_PAIRS}
}

write_corpus() { python "$ROOT/preprocess/general.py" ${AMR_PAIRS:+--pairs "$AMR_PAIRS"} "$1"; }

configure() {
  local tokens=1200 epochs=15 words
  [ "$SYSTEM" != pretrained ] || tokens=500 epochs=3
  words=$(wc -w <"$WORK/text/train.text")
  # Padding takes about a sixth of a batch.
  small_data_schedule $((${AMR_EPOCHS:-$epochs} * words * 6 / 5 / tokens + 1)) $tokens
  TRAIN_FLAGS+=(--validate-interval 2 --save-interval-updates 500 --keep-interval-updates 1)
  [ "$SYSTEM" = pretrained ] || TRAIN_FLAGS+=(--dropout 0.2 --weight-decay 0.1)
}

run_recipe "$@"
