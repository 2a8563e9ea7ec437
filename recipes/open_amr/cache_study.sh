#!/usr/bin/env bash
# Does the cache transition system help? Trains and scores each variant in WORK/VARIANT.
# usage: cache_study.sh [WORK [VARIANT...]]
source "$(dirname "$0")/../environment.sh"
work=${1:-$ROOT/work/cache_study}
variants=("${@:2}")
[ $# -gt 1 ] || variants=(cache_4 soft_attention no_features cache_1 cache_2 cache_6)

recipe() { bash "$ROOT/recipes/open_amr/run.sh" --work "$folder" --system "$@"; }

predicted_order() {
  fairseq-amr generate "$folder/corpus/test" --model "$folder/model" --plain --format jsonl \
    --out "$folder/test.jsonl"
  python "$ROOT/recipes/concept_order.py" "$folder" --generated "$folder/test.jsonl" |
    tee "$folder/order.json"
}

oracle_order() {
  PYTHONPATH=$ROOT/recipes${PYTHONPATH:+:$PYTHONPATH} \
    python -m stages.scoring "$folder" oracle_order --oracle-order
}

for variant in "${variants[@]}"; do
  folder=$work/$variant
  case $variant in
    soft_attention)
      recipe graph_lstm
      continue
      ;;
    # With more slots it would guess evictions blindly, and waste its beam. cache_1 is the control.
    no_features) recipe cache_transition -- --no-cache-features --cache-size 1 ;;
    cache_*) recipe cache_transition -- --cache-size "${variant#cache_}" ;;
    *) echo "$0: unknown variant $variant" >&2 && exit 2 ;;
  esac
  predicted_order
  if [ "$variant" = cache_4 ]; then
    oracle_order
    python "$ROOT/recipes/concept_order.py" "$folder" | tee "$folder/cache_sizes.json"
  fi
done
