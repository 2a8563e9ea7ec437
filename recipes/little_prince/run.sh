#!/usr/bin/env bash
# The Little Prince v1.6 alone, in its official split: 1,274 training pairs.
source "$(dirname "$0")/../stages.sh"

write_corpus() { python "$ROOT/preprocess/open_amr.py" --only little_prince "$1"; }

configure() {
  small_data_schedule 1000 600
  choose_by_bleu 5
}

run_recipe "$@"
