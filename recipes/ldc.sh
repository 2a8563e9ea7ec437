# Section 5.2 of Wang, Wan and Jin (2020) on an LDC release. Tested only on mock folders.
#   AMR_DATA  the unpacked release, or a folder that holds it
#   GLOVE     a file of 300-dimensional GloVe vectors, or "none" to start from random ones

source "$(dirname "${BASH_SOURCE[0]}")/stages.sh"

SYSTEM=graph_transformer
PREPARE_FLAGS=(--lowercase)

write_corpus() { python "$ROOT/preprocess/ldc.py" "$RELEASE" "$1"; }

configure() {
  local rate=2e-4
  [ "$SYSTEM" != graph_transformer_large ] || rate=1e-4
  # A patience of 1 halves the rate at the second epoch without gain. The paper does not say when
  # training ends; here, after ten such epochs.
  TRAIN_FLAGS=(
    --batch-size $(((64 + DEVICES / 2) / DEVICES)) --lr $rate --adam-eps 1e-9 --dropout 0.3
    --lr-scheduler reduce_lr_on_plateau --lr-shrink 0.5 --lr-patience 1 --lr-threshold 0
    --best-checkpoint-metric nll_loss --patience 10 --max-epoch 300
    --max-train-nodes 100 --max-train-words 100
  )
  if [ "${GLOVE:-}" != none ]; then
    if [ ! -f "${GLOVE:-}" ]; then
      echo "Set GLOVE to a file of 300-dimensional GloVe vectors, such as glove.840B.300d.txt" \
        "from https://nlp.stanford.edu/projects/glove/, or to 'none'." >&2
      exit 1
    fi
    TRAIN_FLAGS+=(--encoder-embed-dim 300 --encoder-embed-path "$GLOVE")
    TRAIN_INPUTS+=("$GLOVE")
  fi
}
