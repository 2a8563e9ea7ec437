#!/usr/bin/env bash
# Trains a built-in model by its recipes, puts it in the package, and prints its card's figures.
source "$(dirname "$0")/environment.sh"

work=$ROOT/work/built_in-${1-}
case ${1-} in
  default) AMR_EVERYDAY=10000 bash "$ROOT/recipes/silver/run.sh" --work "$work" ;;
  best)
    bash "$ROOT/recipes/open_amr/run.sh" --system pretrained --work "$work-start"
    AMR_MODEL=$work-start/model bash "$ROOT/recipes/everyday/run.sh" --work "$work"
    ;;
  *) echo "usage: $0 default|best" >&2 && exit 2 ;;
esac
fairseq-amr export "$work/model" --half --out "$work/half"
cp "$work/half"/* "$ROOT/fairseq_amr/builtin/$1/" # beside its card
python "$ROOT/benchmarks/faithfulness.py" "$ROOT/fairseq_amr/builtin/$1" --corpus "$work/corpus" --split test
