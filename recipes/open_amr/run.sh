#!/usr/bin/env bash
# The open mix: Little Prince, Bio, QALD-9, WISeR and Minecraft, 9,554 training pairs in all.
source "$(dirname "$0")/../stages.sh"

AVERAGED=(best last)

write_corpus() { python "$ROOT/preprocess/open_amr.py" "$1"; }

configure() {
  case $SYSTEM in
    graph_transformer_small)
      small_data_schedule 3520 1800 # 40 epochs
      choose_by_bleu 10
      TRAIN_FLAGS+=(--dropout 0.3 --weight-decay 0.1)
      ;;
    graph_lstm | cache_transition)
      small_data_schedule 3220 900 # 20 epochs
      choose_by_bleu 5
      TRAIN_FLAGS+=(--weight-decay 0.1)
      ;;
    *)
      small_data_schedule 3256 1000 # 22 epochs
      choose_by_bleu 4
      TRAIN_FLAGS+=(--weight-decay 0.1)
      ;;
  esac
}

run_recipe "$@"
