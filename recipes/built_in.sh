#!/usr/bin/env bash
# Trains a built-in generator by its recipe, and writes it as the package has it.
#   usage: built_in.sh default|best [FOLDER]     (default: its place in the package, by its card)
source "$(dirname "$0")/environment.sh"

name=${1-}
export AMR_WORK=${AMR_WORK:-$ROOT/work/built_in-$name}
case $name in
  default) bash "$ROOT/recipes/default/run.sh" ;;
  best) AMR_UPDATES=1150 bash "$ROOT/recipes/best/run.sh" --work "$AMR_WORK" --stop-stage 5 ;;
  *) echo "usage: $0 default|best [FOLDER]" >&2 && exit 2 ;;
esac
fairseq-amr export "$AMR_WORK/model" --half --beam 4 --out "$AMR_WORK/half"
folder=${2:-$ROOT/fairseq_amr/builtin/$name}
mkdir -p "$folder"
cp "$AMR_WORK/half"/* "$folder"
