# The stages that all recipes share. A recipe sources this file, sets the variables below, defines
# `write_corpus DIR` (which fills DIR/{train,valid,test}/) and `configure`, and calls `run_recipe`.

set -euo pipefail

NEURAL='graph_transformer graph_transformer_small graph_transformer_large graph_transformer_faithful'
NEURAL+=' graph_lstm cache_transition seq2seq seq2seq_anon linear_transformer ggnn gcn_seq pretrained'
CLASSICAL='phrase_based snrg tree_to_string tsp lattice ltag'

SYSTEM=graph_transformer_small
PREPARE_FLAGS=()
CANONICAL=''    # the systems that get canonical graphs; the others get the annotators' order, as in the papers
REPEATED=()     # training files that `prepare` reads once more for each mention
BINARIZE_FLAGS=()
PREPARE_INPUTS=() # further files that stages 2 and 3 read
EXPORT_FLAGS=()
TRAIN_FLAGS=()  # `configure` sets these, once SYSTEM and DEVICES are known
AVERAGED=(best) # the checkpoints whose mean is the final model
BEAM=6
LENPEN=1.0

# A recipe may redefine this, to set the variables above once SYSTEM is known.
for_system() { :; }

usage() {
  cat <<EOF
usage: $0 [--system NAME] [--work DIR] [--stage N] [--stop-stage N] [-- FLAGS]

  --system   one of these ($SYSTEM):
$(fmt -w 86 <<<"$NEURAL $CLASSICAL" | sed 's/^/             /')
  --work     where everything is written (work/$NAME, or work/$NAME-SYSTEM for another system)
  stages     1 corpus, 2 prepare, 3 binarize, 4 train, 5 export, 6 generate and score
  FLAGS      go to fairseq-train after the recipe's own, such as --fp16 or --seed 2
${CLASSICAL:+
These have only stages 1, 4 and 6, and their FLAGS go to fairseq-amr train:
  $CLASSICAL}
EOF
}

wrong_call() {
  usage >&2
  echo "$0: $1" >&2
  exit 2
}

among() { [[ -n $1 && $1 =~ ^(${2// /|})$ ]]; }

parse_arguments() {
  local default_system=$SYSTEM system=$SYSTEM
  WORK='' FIRST_STAGE=1 LAST_STAGE=6 EXTRA_FLAGS=()
  while [ $# -gt 0 ]; do
    case $1 in
      -h | --help) usage && exit ;;
      --) shift && EXTRA_FLAGS=("$@") && break ;;
      --system | --work | --stage | --stop-stage) [ $# -ge 2 ] || wrong_call "$1 needs a value" ;;
      *) wrong_call "unknown argument $1" ;;
    esac
    case $1 in
      --system) system=$2 ;;
      --work) WORK=$2 ;;
      --stage) FIRST_STAGE=$2 ;;
      --stop-stage) LAST_STAGE=$2 ;;
    esac
    shift 2
  done
  among "$system" "$NEURAL $CLASSICAL" || wrong_call "unknown system $system"
  [[ $FIRST_STAGE,$LAST_STAGE =~ ^[0-9]+,[0-9]+$ ]] || wrong_call "stages are numbers"
  SYSTEM=$system
  [ "$SYSTEM" = "$default_system" ] || NAME=$NAME-$SYSTEM
  [ "$SYSTEM" != cache_transition ] || PREPARE_FLAGS+=(--align auto)
  [ "$SYSTEM" != seq2seq_anon ] || PREPARE_FLAGS+=(--anonymize)
  [ "$SYSTEM" != graph_transformer_faithful ] || PREPARE_FLAGS+=(--inflect)
  if ! among "$SYSTEM" "$CANONICAL"; then
    PREPARE_FLAGS+=(--as-written)
    ! among "$SYSTEM" "$CLASSICAL" || EXTRA_FLAGS+=(--as-written)
  fi
  [ "$SYSTEM" != pretrained ] || BEAM=4 EXPORT_FLAGS=(--half)
  for_system
}

wanted() { [ "$FIRST_STAGE" -le "$1" ] && [ "$1" -le "$LAST_STAGE" ]; }

# stage NUMBER NAME OUTPUT SETTINGS INPUT...
# Calls the function NAME, unless OUTPUT was made from these same settings and input contents.
stage() {
  local number=$1 name=$2 output=$3 settings=$4 stamp=$WORK/.stamps/$2
  shift 4
  wanted "$number" || return 0
  KEY=$(python "$ROOT/recipes/fingerprint.py" "$settings" "$@")
  if [ -e "$output" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$KEY" ]; then
    echo "== stage $number, $name: up to date" >&2
    return
  fi
  echo "== stage $number, $name" >&2
  rm -f "$stamp"
  "$name"
  echo "$KEY" >"$stamp"
}

# logged LOG PATTERN COMMAND...: keeps all output in LOG, and shows the lines that match.
logged() {
  local log=$WORK/$1 pattern=$2
  shift 2
  if ! "$@" 2>&1 | tee -a "$log" | { grep --line-buffered -E "$pattern" >&2 || true; }; then
    tail -n 15 "$log" >&2
    echo "$1 failed; the whole log is $log" >&2
    exit 1
  fi
}

prepare() {
  local name train=("$WORK/corpus/train")
  for name in ${REPEATED[@]+"${REPEATED[@]}"}; do train+=("$WORK/corpus/train/$name"); done
  fairseq-amr prepare --train "${train[@]}" --valid "$WORK/corpus/valid" \
    --test "$WORK/corpus/test" --out "$WORK/text" ${PREPARE_FLAGS[@]+"${PREPARE_FLAGS[@]}"}
}

binarize() {
  local flags=(--workers 2 ${BINARIZE_FLAGS[@]+"${BINARIZE_FLAGS[@]}"})
  [ ! -f "$WORK/text/train.align" ] || flags+=(--align-suffix align)
  rm -rf "$WORK/bin"
  logged binarize.log 'train.text' fairseq-preprocess "${PLUGIN[@]}" -s graph -t text \
    --joined-dictionary --trainpref "$WORK/text/train" --validpref "$WORK/text/valid" \
    --testpref "$WORK/text/test" --destdir "$WORK/bin" "${flags[@]}"
  rm "$WORK/bin/preprocess.log" # it holds paths, which must not make the data look new
}

train() {
  local checkpoints=$WORK/checkpoints aside
  if [ -d "$checkpoints" ] && [ "$(cat "$checkpoints/.key" 2>/dev/null)" != "$KEY" ]; then
    aside=$(mktemp -d "$checkpoints.stale-XXXX")
    echo "The data or the flags have changed; the old checkpoints move to $aside" >&2
    mv "$checkpoints" "$aside"
  fi
  mkdir -p "$checkpoints"
  echo "$KEY" >"$checkpoints/.key"
  # fairseq starts one worker on each GPU that it finds, and resumes from checkpoint_last.pt.
  logged train.log '\| (train|valid) \||done training' fairseq-train "$WORK/bin" "${PLUGIN[@]}" \
    --save-dir "$checkpoints" "${TRAIN_FLAGS[@]}"
  [ -f "$BEST" ] || cp "$checkpoints/checkpoint_last.pt" "$BEST" # stopped before any validation
}

export_model() {
  fairseq-amr average "${CHOSEN[@]}" --out "$FINAL"
  fairseq-amr export "$FINAL" --out "$WORK/model" --beam "$BEAM" --lenpen "$LENPEN" \
    ${EXPORT_FLAGS[@]+"${EXPORT_FLAGS[@]}"}
}

score() {
  local split
  rm -rf "$WORK/output"
  for split in valid test; do
    logged generate.log '^$' fairseq-generate "$WORK/bin" "${PLUGIN[@]}" --path "$FINAL" \
      --gen-subset $split --beam "$BEAM" --lenpen "$LENPEN" --max-tokens 1000 --num-workers 0 \
      --scoring sacrebleu --results-path "$WORK/output"
  done
  python "$ROOT/recipes/collect_scores.py" "$WORK" --beam "$BEAM" --lenpen "$LENPEN"
}

train_classical() {
  logged train.log . fairseq-amr train "$SYSTEM" --train "$WORK/corpus/train" \
    --valid "$WORK/corpus/valid" --out "$WORK/model" ${EXTRA_FLAGS[@]+"${EXTRA_FLAGS[@]}"}
}

score_classical() {
  local split
  rm -rf "$WORK/output"
  for split in valid test; do
    logged generate.log '^$' fairseq-amr generate "$WORK/corpus/$split" --model "$WORK/model" \
      --plain --out "$WORK/output/generate-$split.txt"
  done
  python "$ROOT/recipes/collect_scores.py" "$WORK" --plain
}

classical_stages() {
  local flag inputs=("$WORK"/corpus/{train,valid})
  for flag in ${EXTRA_FLAGS[@]+"${EXTRA_FLAGS[@]}"}; do # the files of --text and --lm
    [ ! -f "${flag#--*=}" ] || inputs+=("${flag#--*=}")
  done
  stage 4 train_classical "$WORK/model" "$SYSTEM ${EXTRA_FLAGS[*]-} $(fairseq-amr --version)" \
    "${inputs[@]}"
  stage 6 score_classical "$WORK/scores.json" "" "$WORK/model" "$WORK/corpus"
}

run_recipe() {
  local name
  NAME=$(basename "$(cd "$(dirname "$0")" && pwd)")
  parse_arguments "$@"
  source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"
  WORK=${WORK:-$ROOT/work/$NAME}
  BEST=$WORK/checkpoints/checkpoint_best.pt
  FINAL=$WORK/checkpoints/final.pt
  CHOSEN=()
  for name in "${AVERAGED[@]}"; do CHOSEN+=("$WORK/checkpoints/checkpoint_$name.pt"); done
  PLUGIN=(--user-dir "$ROOT/fairseq_amr" --task amr_graph)
  for name in corpus text bin output; do # stages replace these
    if [ -e "$WORK/$name" ] && [ ! -d "$WORK/.stamps" ]; then
      wrong_call "$WORK/$name was not made by a recipe; choose another --work"
    fi
  done
  mkdir -p "$WORK/.stamps"
  # glibc would hand each large tensor back to the kernel, and fault it in again a step later.
  export MALLOC_MMAP_THRESHOLD_=1073741824 MALLOC_TRIM_THRESHOLD_=1073741824

  if wanted 1; then # always run, since only reading the corpus shows whether it has changed
    echo "== stage 1, corpus" >&2
    write_corpus "$WORK/corpus"
  fi
  if among "$SYSTEM" "$CLASSICAL"; then
    classical_stages
    return
  fi
  stage 2 prepare "$WORK/text" "${PREPARE_FLAGS[*]-}${REPEATED[*]-} $(fairseq-amr --version)" \
    "$WORK/corpus" ${PREPARE_INPUTS[@]+"${PREPARE_INPUTS[@]}"}
  stage 3 binarize "$WORK/bin" "${BINARIZE_FLAGS[*]-}" "$WORK/text" \
    ${PREPARE_INPUTS[@]+"${PREPARE_INPUTS[@]}"}
  if wanted 4; then
    DEVICES=$(python -c 'import torch; print(max(torch.cuda.device_count(), 1))')
    TRAIN_INPUTS=("$WORK"/bin/{dict,train,valid}.*)
    configure
    TRAIN_FLAGS=(
      --arch "$SYSTEM" --criterion copy_generator --optimizer adam --adam-betas '(0.9,0.98)'
      --required-batch-size-multiple 1 --num-workers 0 --no-epoch-checkpoints --log-format simple
      "${TRAIN_FLAGS[@]}" ${EXTRA_FLAGS[@]+"${EXTRA_FLAGS[@]}"}
    )
    stage 4 train "$BEST" "${TRAIN_FLAGS[*]}" "${TRAIN_INPUTS[@]}"
  fi
  stage 5 export_model "$WORK/model" "$BEAM $LENPEN" "${CHOSEN[@]}"
  stage 6 score "$WORK/scores.json" "$BEAM $LENPEN" "$FINAL" "$WORK/bin" "$WORK/corpus"
}

# small_data_schedule UPDATES TOKENS: the training that suits up to some ten thousand pairs.
# TOKENS is the size of a batch, however many GPUs share it.
small_data_schedule() {
  local updates=$1 tokens=$2 rate=8e-4 warmup=400 own=(--label-smoothing 0.1)
  case $SYSTEM in
    graph_transformer_small | linear_transformer) rate=2e-3 ;;
    graph_transformer_faithful) rate=2e-3 own+=(--hide-labels 4) ;;
    graph_lstm | cache_transition | seq2seq* | ggnn | gcn_seq) rate=4e-3 ;;
    pretrained)
      rate=1.5e-3 warmup=100 own=(--shortlist --int8-base --dropout 0.05)
      [[ ! ${EXTRA_FLAGS[*]-} =~ --tuning[\ =]full ]] || rate=3e-4
      ;;
  esac
  # Only the stock optimizer has these three.
  [[ ${EXTRA_FLAGS[*]-} =~ --memory-efficient|--fp16-adam-stats|--use-old-adam ]] ||
    TRAIN_FLAGS+=(--optimizer fused_adam)
  TRAIN_FLAGS+=(
    "${own[@]}" --clip-norm 1 --max-tokens $((tokens / DEVICES)) --max-tokens-valid 3000
    --lr $rate --lr-scheduler polynomial_decay
    --warmup-updates $((updates < 5 * warmup ? updates / 5 : warmup))
    --total-num-update "$updates" --max-update "$updates"
  )
}

# choose_by_bleu EPOCHS: validates this often, with a greedy search.
choose_by_bleu() {
  TRAIN_FLAGS+=(
    --eval-bleu --eval-bleu-args '{"beam":1}' --best-checkpoint-metric bleu
    --maximize-best-checkpoint-metric --validate-interval "$1"
  )
}
