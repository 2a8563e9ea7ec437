#!/usr/bin/env bash
# WebNLG 2017: 6,940 sets of RDF triples with 18,102 texts. The corpus is CC BY-NC-SA 4.0.
source "$(dirname "$0")/../settings.sh"

SYSTEMS=(neural) # the rules of the statistical ones are about AMR
CORPUS=('webnlg.py {}')
# With whole words, nearly every training entity would enter the vocabulary, and a model would never
# meet one that it has to copy. The "-15" that ends a name is no sense number.
PREPARE_FLAGS=(--sentencepiece 2000 --keep-senses)
EPOCHS=30 BATCHES=349 BATCH_TOKENS=1800 BLEU_EVERY=5
TRAIN_FLAGS=(--weight-decay 0.1)
AVERAGED=(best last)
SCORING=webnlg

run_recipe
