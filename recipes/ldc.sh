# Section 5.2 of Wang, Wan and Jin (2020) on an LDC release. Tested only on mock folders.
#   AMR_DATA  the unpacked release, or a folder that holds it
#   GLOVE     a file of 300-dimensional GloVe vectors, or "none" to start from random ones
# With `--silver FILE`, it trains the paper's "(2M)" model on those pairs too, such as Song et al.'s
# (2018) 2m.json.gz: the large model, with an epoch on gold after each on silver.

source "$(dirname "${BASH_SOURCE[0]}")/stages.sh"

SYSTEM=graph_transformer
PREPARE_FLAGS=(--lowercase)

NAME=$(basename "$(dirname "$0")") SILVER='' OTHER_ARGUMENTS=()
while [ $# -gt 0 ] && [ "$1" != -- ]; do
  case $1 in
    --silver)
      [ -f "${2:-}" ] || wrong_call "--silver needs a file of silver pairs"
      SILVER=$(cd "$(dirname "$2")" && pwd)/$(basename "$2")
      shift
      ;;
    -h | --help)
      usage
      echo
      echo "--silver FILE also trains on those pairs, as for the paper's (2M) rows."
      exit
      ;;
    *) OTHER_ARGUMENTS+=("$1") ;;
  esac
  shift
done
set -- ${OTHER_ARGUMENTS[@]+"${OTHER_ARGUMENTS[@]}"} "$@"

if [ -n "$SILVER" ]; then
  source "$(dirname "${BASH_SOURCE[0]}")/silver/stages.sh"
  SYSTEM=graph_transformer_large
  for_system() { NAME=$NAME-silver; }
fi

write_corpus() {
  python "$ROOT/preprocess/ldc.py" "$RELEASE" "$1"
  [ -n "$SILVER" ] || return 0
  local link=$1/silver-${SILVER##*/}
  ln -s "$SILVER" "$link"
  # The paper filters no pairs. It gives no size for the vocabulary, which 2M would make huge.
  use_silver "$1" --silver "$link" --keep-all --vocabulary-flags='--nwordssrc 50000'
}

configure() {
  local rate=2e-4
  [ "$SYSTEM" != graph_transformer_large ] && [ -z "$SILVER" ] || rate=1e-4
  [ -z "$SILVER" ] || TRAIN_INPUTS+=("$WORK"/bin/silver-*)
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
