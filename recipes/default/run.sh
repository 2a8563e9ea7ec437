#!/usr/bin/env bash
# The built-in `default`: silver pairs from plain text with the gold mixed in, and then gold alone.
# Run it again to resume.            usage: run.sh [FLAGS FOR fairseq-train]
#   AMR_TEXT       a folder of English text, as *.txt or *.txt.gz ($AMR_DATA/text)
#   AMR_SENTENCES  how many of its sentences to parse (84000)
#   AMR_UPDATES    the updates on silver and gold together (8400); an eighth as many follow on gold
#   AMR_PARSER     a parser to use in place of the built-in one
#   AMR_CORPUS     gold pairs in train/, valid/ and test/, in place of the general recipe's
#   AMR_WORK       where everything is written (work/default)
source "$(dirname "$0")/../environment.sh"

work=${AMR_WORK:-$ROOT/work/default}
corpus=${AMR_CORPUS:-$work/corpus}
updates=${AMR_UPDATES:-8400}
# glibc would hand each large tensor back to the kernel, and fault it in again a step later.
export MALLOC_MMAP_THRESHOLD_=1073741824 MALLOC_TRIM_THRESHOLD_=1073741824

folder=${AMR_TEXT:-${AMR_DATA:?set AMR_TEXT to a folder of English text}/text}
shopt -s nullglob
text=("$folder"/*.txt "$folder"/*.txt.gz)
[ ${#text[@]} -gt 0 ] || { echo "$folder has no *.txt or *.txt.gz" >&2 && exit 2; }
parser=(--built-in-parser)
[ -z "${AMR_PARSER:-}" ] || parser=(--parser "$AMR_PARSER")

# schedule RATE UPDATES
schedule() {
  echo "--lr $1 --warmup-updates $(($2 / 25)) --total-num-update $2 --max-update $2"
}

[ -n "${AMR_CORPUS:-}" ] || python "$ROOT/preprocess/general.py" "$corpus"
fairseq-amr self-train --work "$work" \
  --train "$corpus/train" --valid "$corpus/valid" --test "$corpus/test" \
  --text "${text[@]}" --max-words 60 "${parser[@]}" --samples --pairs "${AMR_SENTENCES:-84000}" \
  --keep-verified --mix-gold 1 --prepare-flags='--inflect --hints --sentencepiece 8000' \
  --finetune-flags="$(schedule 5e-4 $((updates / 8 + 1)))" \
  -- --arch graph_transformer_global --optimizer fused_adam --label-smoothing 0.1 --clip-norm 1 \
  --weight-decay 0.05 --max-tokens 1500 --lr-scheduler polynomial_decay \
  $(schedule 1.8e-3 "$updates") --disable-validation --save-interval-updates 1000 \
  --keep-interval-updates 1 "$@"
