#!/usr/bin/env bash
# The built-in parser, from the general corpus and the open gold. Run it again to resume.
#   bash recipes/parser/run.sh [FLAGS FOR fairseq-train]
#   AMR_WORK     where everything is written (work/parser)
#   AMR_UPDATES  the updates over which the rate decays to 0 (3864, which is six epochs)
#   AMR_START    a parser to go on from, such as `parser` for the built-in one
#   AMR_STATES   the file for the base model's states, 1 GB, which stages can share
source "$(dirname "$0")/../environment.sh"

work=${AMR_WORK:-$ROOT/work/parser}
updates=${AMR_UPDATES:-3864}
plugin=(--user-dir "$(fairseq-amr user-dir)" --task amr_graph)
# glibc would hand each large tensor back to the kernel, and fault it in again a step later.
export MALLOC_MMAP_THRESHOLD_=1073741824 MALLOC_TRIM_THRESHOLD_=1073741824

dictionary=(--joined-dictionary) start=(--lr 2e-3)
if [ -n "${AMR_START:-}" ]; then
  model=$AMR_START
  [ "$model" != parser ] || model=$ROOT/fairseq_amr/builtin/parser
  dictionary+=(--srcdict "$model/dictionary.txt") start=(--lr 1.2e-3 --init-model "$model")
fi

if [ ! -d "$work/bin" ]; then
  python "$ROOT/preprocess/general.py" "$work/corpus"
  fairseq-amr prepare --out "$work/text" --keep-senses --as-written --min-count 3 --align auto \
    --train "$work/corpus/train" --valid "$work/corpus/valid" --test "$work/corpus/test"
  rm -rf "$work/bin.partial"
  fairseq-preprocess "${plugin[@]}" -s graph -t text --align-suffix align "${dictionary[@]}" \
    --trainpref "$work/text/train" --validpref "$work/text/valid" --testpref "$work/text/test" \
    --destdir "$work/bin.partial"
  mv "$work/bin.partial" "$work/bin"
fi

fairseq-train "$work/bin" "${plugin[@]}" --arch biaffine_parser --propbank-only "${start[@]}" \
  --state-cache "${AMR_STATES:-$work/states.sqlite}" --criterion copy_generator \
  --optimizer fused_adam --adam-betas '(0.9,0.98)' --weight-decay 0.05 --clip-norm 1 \
  --lr-scheduler polynomial_decay --warmup-updates 300 --total-num-update "$updates" \
  --max-update "$updates" --max-tokens 800 --required-batch-size-multiple 1 --num-workers 0 \
  --save-dir "$work/checkpoints" --no-epoch-checkpoints --log-format simple "$@" |
  tee -a "$work/train.log"

fairseq-amr export "$work/checkpoints/checkpoint_last.pt" --out "$work/model" --beam 1 --half
fairseq-amr parse --model "$work/model" --score "$work"/corpus/valid/* -o "$work/dev_scores.json"
cat "$work/dev_scores.json"
