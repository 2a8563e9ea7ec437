# Hands stages 2 to 4 of ../stages.sh to `fairseq-amr self-train`, which fills the same folders.
# A recipe sources this file second, and calls `use_silver` from its `write_corpus`, for the
# flags that name the silver data. Those files belong under the corpus folder, where changes show.

CLASSICAL=''

# use_silver CORPUS FLAG...
use_silver() { printf '%s\0' "${@:2}" >"$1/silver_flags"; }

self_train() {
  local flag flags=()
  while IFS= read -r -d '' flag; do flags+=("$flag"); done <"$WORK/corpus/silver_flags"
  fairseq-amr self-train --work "$WORK" --train "$WORK/corpus/train" --valid "$WORK/corpus/valid" \
    --test "$WORK/corpus/test" --prepare-flags="${PREPARE_FLAGS[*]-}" "${flags[@]}" "$@" >/dev/null
}

prepare() { self_train --stop-after text; }

binarize() { self_train --stop-after bin; }

train() {
  self_train -- "${TRAIN_FLAGS[@]}"
  [ -f "$BEST" ] || cp "$WORK/checkpoints/checkpoint_last.pt" "$BEST" # there was no validation
}
