#!/usr/bin/env bash
# The open mix: Little Prince, Bio, QALD-9, WISeR and Minecraft, 9,554 training pairs in all.
#   AMR_EPOCHS  train for this many epochs, in place of the system's own number
source "$(dirname "$0")/../settings.sh"

whole_number AMR_EPOCHS 1
CORPUS=('open_amr.py {}')
CANONICAL=(graph_transformer_{faithful,global} pretrained) # like the built-in models
AVERAGED=(best last)

case $SYSTEM in
  graph_transformer_small | linear_transformer)
    EPOCHS=40 BATCHES=88 BATCH_TOKENS=1800 BLEU_EVERY=10
    TRAIN_FLAGS=(--dropout 0.3 --weight-decay 0.1)
    ;;
  graph_transformer_faithful | graph_transformer_global)
    EPOCHS=23 BATCHES=130 BATCH_TOKENS=1200
    TRAIN_FLAGS=(--validate-interval 3 --weight-decay 0.1)
    AVERAGED=(last)
    ;;
  graph_lstm | cache_transition | seq2seq* | ggnn | gcn_seq)
    EPOCHS=20 BATCHES=161 BATCH_TOKENS=900 BLEU_EVERY=5
    TRAIN_FLAGS=(--weight-decay 0.1)
    ;;
  pretrained)
    # Within a few epochs, Minecraft's 6,234 pairs would leave the other corpora little time.
    REPEATED=({bio,little_prince,qald9,qald9,wiser,wiser}.amr)
    EPOCHS=4 BATCHES=800 BATCH_TOKENS=500
    TRAIN_FLAGS=(--disable-validation --save-interval-updates 200 --keep-interval-updates 1)
    ;;
  *)
    EPOCHS=22 BATCHES=148 BATCH_TOKENS=1000 BLEU_EVERY=4
    TRAIN_FLAGS=(--weight-decay 0.1)
    ;;
esac
EPOCHS=${AMR_EPOCHS:-$EPOCHS}

run_recipe
