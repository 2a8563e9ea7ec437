#!/usr/bin/env bash
# Bio AMR v0.8 alone: the first 838 training pairs, and the official dev and test sets.
source "$(dirname "$0")/../stages.sh"

write_corpus() { python "$ROOT/preprocess/open_amr.py" --only bio "$1"; }

configure() {
  small_data_schedule 1200 600
  choose_by_bleu 5
}

run_recipe "$@"
