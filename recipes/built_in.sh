#!/usr/bin/env bash
# Trains a built-in model by its recipes, puts it in the package, and prints its card's figures.
source "$(dirname "$0")/environment.sh"

work=$ROOT/work/built_in-${1-}
case ${1-} in
  default)
    system=(--system graph_transformer_faithful) measured=(--split test)
    bash "$ROOT/recipes/silver/run.sh" "${system[@]}" --work "$work-start"
    AMR_MODEL=$work-start/model bash "$ROOT/recipes/everyday/run.sh" "${system[@]}" --work "$work"
    ;;
  best)
    measured=(--only general little_prince wiser --limit 150)
    AMR_UPDATES=1150 bash "$ROOT/recipes/best/run.sh" --work "$work" --stop-stage 5
    ;;
  *) echo "usage: $0 default|best" >&2 && exit 2 ;;
esac
fairseq-amr export "$work/model" --half --out "$work/half"
cp "$work/half"/* "$ROOT/fairseq_amr/builtin/$1/" # beside its card
python "$ROOT/benchmarks/faithfulness.py" "$1" --corpus "$work/corpus" "${measured[@]}"
