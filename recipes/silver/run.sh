#!/usr/bin/env bash
# The open mix, and silver pairs from seven children's books, by paired training.
#   AMR_EPOCHS  this many epochs on silver, each followed by one on gold (16)
#   AMR_ROUNDS  the sentences for each round of self-training, as in "2000 20000" (no round)
#   AMR_SILVER  use at most this many sentences of the books for the generator
source "$(dirname "$0")/../stages.sh"
source "$(dirname "$0")/stages.sh"

SYSTEM=graph_transformer_faithful
AVERAGED=(last)
CANONICAL=graph_transformer_faithful

write_corpus() {
  python "$ROOT/preprocess/open_amr.py" "$1"
  python "$ROOT/preprocess/silver.py" "$1"
  python "$ROOT/preprocess/capitalize.py" "$1/train/minecraft.amr"
  use_silver "$1" --text "$1"/books/* --parser-train "$1/parser" \
    --samples ${AMR_ROUNDS-} ${AMR_SILVER:+--pairs "$AMR_SILVER"}
}

configure() {
  [[ ${AMR_EPOCHS:-1} =~ ^[1-9][0-9]*$ ]] || wrong_call "AMR_EPOCHS must be a whole number above 0"
  # A batch holds about 60 silver pairs, and the gold ones fill 134.
  local rounds=${AMR_EPOCHS:-16} silver=$(($(cat "$WORK"/text/silver-*/train.text | wc -l) / 60))
  small_data_schedule $(((silver + 134) * rounds)) 1200
  TRAIN_FLAGS+=(--max-epoch $((2 * rounds)) --validate-interval 8 --dropout 0.15 --weight-decay 0.1)
  TRAIN_INPUTS+=("$WORK"/bin/silver-*)
}

run_recipe "$@"
