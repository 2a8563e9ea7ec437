#!/usr/bin/env bash
# The open mix: Little Prince, Bio, QALD-9, WISeR and Minecraft, 9,554 training pairs in all.
#   AMR_EPOCHS  train for this many epochs, in place of the system's own number
source "$(dirname "$0")/../stages.sh"

AVERAGED=(best last)
CANONICAL='graph_transformer_faithful pretrained' # those of the built-in models

write_corpus() { python "$ROOT/preprocess/open_amr.py" "$1"; }

for_system() {
  # Within a few epochs, Minecraft's 6,234 pairs would leave the other corpora little time.
  [ "$SYSTEM" != pretrained ] || REPEATED=({bio,little_prince,qald9,qald9,wiser,wiser}.amr)
  [ "$SYSTEM" != graph_transformer_faithful ] || AVERAGED=(last)
}

configure() {
  [[ ${AMR_EPOCHS:-1} =~ ^[1-9][0-9]*$ ]] || wrong_call "AMR_EPOCHS must be a whole number above 0"
  # Each schedule's first factor is the number of batches in an epoch.
  case $SYSTEM in
    graph_transformer_small | linear_transformer)
      small_data_schedule $((88 * ${AMR_EPOCHS:-40})) 1800
      choose_by_bleu 10
      TRAIN_FLAGS+=(--dropout 0.3 --weight-decay 0.1)
      ;;
    graph_transformer_faithful)
      small_data_schedule $((130 * ${AMR_EPOCHS:-23})) 1200
      TRAIN_FLAGS+=(--validate-interval 3 --weight-decay 0.1)
      ;;
    graph_lstm | cache_transition | seq2seq* | ggnn | gcn_seq)
      small_data_schedule $((161 * ${AMR_EPOCHS:-20})) 900
      choose_by_bleu 5
      TRAIN_FLAGS+=(--weight-decay 0.1)
      ;;
    pretrained)
      small_data_schedule $((800 * ${AMR_EPOCHS:-4})) 500
      TRAIN_FLAGS+=(--disable-validation --save-interval-updates 200 --keep-interval-updates 1)
      ;;
    *)
      small_data_schedule $((148 * ${AMR_EPOCHS:-22})) 1000
      choose_by_bleu 4
      TRAIN_FLAGS+=(--weight-decay 0.1)
      ;;
  esac
}

run_recipe "$@"
