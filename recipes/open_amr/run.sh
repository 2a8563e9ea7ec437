#!/usr/bin/env bash
# The open mix: Little Prince, Bio, QALD-9, WISeR and Minecraft, 9,554 training pairs in all.
source "$(dirname "$0")/../stages.sh"

AVERAGED=(best last)

write_corpus() { python "$ROOT/preprocess/open_amr.py" "$1"; }

configure() {
  if [ "$SYSTEM" = graph_transformer_small ]; then
    small_data_schedule 4830 900
    choose_by_bleu 5
  else
    small_data_schedule 3552 1000
    choose_by_bleu 4
  fi
}

run_recipe "$@"
