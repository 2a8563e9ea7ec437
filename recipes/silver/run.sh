#!/usr/bin/env bash
# The open mix, and silver pairs from seven children's books, by paired training.
#   AMR_EPOCHS  this many epochs on silver, each followed by one on gold (16)
#   AMR_ROUNDS  the sentences for each round of self-training, as in "2000 20000" (no round)
#   AMR_SILVER  use at most this many sentences of the books for the generator
source "$(dirname "$0")/../settings.sh"

whole_number AMR_EPOCHS 1
default_system graph_transformer_faithful
SYSTEMS=(neural)
CORPUS=('open_amr.py {}' 'silver.py {}' 'capitalize.py {}/train/minecraft.amr')
CANONICAL=(graph_transformer_faithful graph_transformer_global)
SELF_TRAIN_FLAGS=(
  --text '{}/books/*' --parser-train '{}/parser'
  --samples ${AMR_ROUNDS-} ${AMR_SILVER:+--pairs "$AMR_SILVER"}
)
EPOCHS=${AMR_EPOCHS:-16} BATCHES=134 BATCH_TOKENS=1200
TRAIN_FLAGS=(--max-epoch $((2 * EPOCHS)) --validate-interval 8 --dropout 0.15 --weight-decay 0.1)
AVERAGED=(last)

run_recipe
