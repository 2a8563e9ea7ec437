#!/usr/bin/env bash
# The whole path in a few minutes, on a synthetic corpus. Its score says nothing about real text.
source "$(dirname "$0")/../stages.sh"

CANONICAL="$NEURAL $CLASSICAL"

write_corpus() { python "$ROOT/preprocess/demo.py" "$1"; }

configure() {
  small_data_schedule 600 500
  choose_by_bleu 5
  TRAIN_FLAGS+=(--encoder-layers 3 --dropout 0.05)
  [[ $SYSTEM != *transformer* ]] || TRAIN_FLAGS+=(--decoder-layers 2)
}

show_built_in() {
  printf 'The built-in model, on a few everyday graphs:\n\n'
  fairseq-amr generate "$ROOT/recipes/demo/everyday.amr" --format penman
  printf 'Now a model of your own.\n'
}

if [ $# -eq 0 ]; then
  source "$(dirname "$0")/../environment.sh"
  show_built_in
fi
run_recipe "$@"

if wanted 6; then
  printf '\nHeld-out graphs of the synthetic corpus, each with its reference and the output:\n\n'
  awk -v RS= -v ORS='\n\n' 'NR <= 6' "$WORK/corpus/test/demo.amr" |
    fairseq-amr generate --model "$WORK/model" --format penman
  echo "Try your own: $VENV/bin/fairseq-amr generate FILE --model $WORK/model"
fi
