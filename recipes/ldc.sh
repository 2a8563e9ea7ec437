# Section 5.2 of Wang, Wan and Jin (2020) on an LDC release. Tested only on mock folders.
#   AMR_DATA  the unpacked release, or a folder that holds it
#   GLOVE     a file of 300-dimensional GloVe vectors, or "none" to start from random ones
# With `--silver FILE`, it trains the paper's "(2M)" model on those pairs too, such as Song et al.'s
# (2018) 2m.json.gz: the large model, with an epoch on gold after each on silver.

source "$(dirname "${BASH_SOURCE[0]}")/settings.sh"

default_system graph_transformer
TAKES_SILVER=yes
PREPARE_FLAGS=(--lowercase)

rate=2e-4
[ "$SYSTEM" != graph_transformer_large ] || rate=1e-4
if [ -n "$(given --silver)" ]; then
  default_system graph_transformer_large
  SYSTEMS=(neural) WORK_SUFFIX=silver rate=1e-4
  # The paper filters no pairs. It gives no size for the vocabulary, which 2M would make huge.
  SELF_TRAIN_FLAGS=(--keep-all --vocabulary-flags='--nwordssrc 50000')
fi

# A patience of 1 halves the rate at the second epoch without gain. The paper does not say when
# training ends; here, after ten such epochs.
BATCH_PAIRS=64
TRAIN_FLAGS=(
  --lr $rate --adam-eps 1e-9 --dropout 0.3
  --lr-scheduler reduce_lr_on_plateau --lr-shrink 0.5 --lr-patience 1 --lr-threshold 0
  --best-checkpoint-metric nll_loss --patience 10 --max-epoch 300
  --max-train-nodes 100 --max-train-words 100
)
if [ "${GLOVE-}" != none ]; then
  TRAIN_FLAGS+=(--encoder-embed-dim 300 --encoder-embed-path "${GLOVE-}")
  TRAIN_INPUTS=("${GLOVE-}")
  [ -f "${GLOVE-}" ] || CANNOT_TRAIN="Set GLOVE to a file of 300-dimensional GloVe vectors, such as \
glove.840B.300d.txt from https://nlp.stanford.edu/projects/glove/, or to 'none'."
fi
