#!/usr/bin/env bash
# Trains a built-in model by its recipes, puts it in the package, and prints its card's figures.
source "$(dirname "$0")/environment.sh"

case ${1-} in
  default) start=silver system=graph_transformer_faithful flags=() ;;
  best) start=open_amr system=pretrained flags=(--tuning graph_adapters) ;;
  *) echo "usage: $0 default|best" >&2 && exit 2 ;;
esac
work=$ROOT/work/built_in-$1
bash "$ROOT/recipes/$start/run.sh" --system $system --work "$work-start" -- ${flags[@]+"${flags[@]}"}
AMR_MODEL=$work-start/model bash "$ROOT/recipes/everyday/run.sh" --system $system --work "$work"
fairseq-amr export "$work/model" --half --out "$work/half"
cp "$work/half"/* "$ROOT/fairseq_amr/builtin/$1/" # beside its card
python "$ROOT/benchmarks/faithfulness.py" "$ROOT/fairseq_amr/builtin/$1" --corpus "$work/corpus" --split test
