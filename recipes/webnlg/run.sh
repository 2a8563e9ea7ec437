#!/usr/bin/env bash
# WebNLG 2017: 6,940 sets of RDF triples with 18,102 texts. The corpus is CC BY-NC-SA 4.0.
source "$(dirname "$0")/../stages.sh"

# With whole words, nearly every training entity would enter the vocabulary, and a model would never
# meet one that it has to copy. The "-15" that ends a name is no sense number.
PREPARE_FLAGS=(--sentencepiece 2000 --keep-senses)
AVERAGED=(best last)
CLASSICAL='' # their rules are about AMR

write_corpus() { python "$ROOT/preprocess/webnlg.py" "$1"; }

configure() {
  small_data_schedule 10470 1800 # 30 epochs
  choose_by_bleu 5
  TRAIN_FLAGS+=(--weight-decay 0.1)
}

# In place of the shared stage 6, which has neither the challenge's tokens nor a score for `all`.
score() {
  local corpus split
  rm -rf "$WORK/output"
  for split in valid test; do
    for corpus in "$WORK/corpus/$split"/*.jsonl; do
      fairseq-amr generate "$corpus" --model "$WORK/model" --plain \
        --out "$WORK/output/$(basename "$corpus" .jsonl).$split.txt"
    done
  done
  python "$ROOT/recipes/webnlg/challenge_scores.py" "$WORK" --beam "$BEAM" --lenpen "$LENPEN"
}

run_recipe "$@"
