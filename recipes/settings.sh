# What a recipe can set, with the defaults. A recipe sources this file, sets what it needs, and calls
# `run_recipe`, which hands the settings and the caller's arguments to the Python in stages/.

source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"
ARGUMENTS=("$@")

# given FLAG: prints the value that the caller gave it, if any.
given() {
  local word previous='' value=''
  for word in ${ARGUMENTS[@]+"${ARGUMENTS[@]}"}; do
    [ "$word" != -- ] || break
    [ "$previous" != "$1" ] || value=$word
    [[ $word != "$1"=* ]] || value=${word#*=}
    previous=$word
  done
  printf %s "$value"
}

# default_system NAME: also sets SYSTEM, the one in use, which other settings may depend on.
default_system() {
  DEFAULT_SYSTEM=$1 SYSTEM=$(given --system)
  SYSTEM=${SYSTEM:-$1}
}

# whole_number VARIABLE LEAST: the call is wrong if that environment variable is anything else.
whole_number() {
  [[ ${!1:-$2} =~ ^(0|[1-9][0-9]*)$ ]] && [ "${!1:-$2}" -ge "$2" ] && return
  WRONG_CALL="$1 must be a whole number from $2 up"
  unset "$1"
}

declared=()
# setting NAME [DEFAULT...]
setting() {
  declared+=("$1")
  eval "$1=(\"\${@:2}\")"
}

setting DEFAULT_SYSTEM
default_system graph_transformer_small
setting SYSTEMS all  # those that the recipe takes: names, `neural` or `all`
setting WORK_SUFFIX  # ends the name of the default work folder
setting TAKES_SILVER # `yes` offers --silver FILE
setting WRONG_CALL   # a message that ends any run but --help
setting EXAMPLES     # graphs for the built-in model to show; the trained model then shows some too

# Stage 1. Each is a script in preprocess/ with its arguments; {} stands for the corpus folder.
setting CORPUS

# Stages 2 and 3
setting PREPARE_FLAGS
setting CANONICAL        # the systems that get canonical graphs, and not the annotators' order
setting REPEATED         # training files that `prepare` reads once more for each mention
setting START_MODEL      # a model folder, whose settings and dictionary replace all of those
setting DATA_FLAGS       # further flags of `prepare`, which hold with a START_MODEL too
setting SELF_TRAIN_FLAGS # with any, `self-train` does these stages; {} and a final /* are expanded

# Stage 4. A batch has the same size however many GPUs share it.
setting BATCH_PAIRS
setting BATCH_TOKENS # brings the small-data schedule of stages/training.py, which lasts
setting UPDATES      # so many updates, or else
setting EPOCHS       # so many epochs,
setting BATCHES      # of so many batches of gold pairs (by default, estimated from their words)
setting BLEU_EVERY   # choose the best checkpoint by greedy BLEU, after every so many epochs
setting TRAIN_FLAGS
setting TRAIN_INPUTS # further files that training reads
setting CANNOT_TRAIN # a message that ends the run here

# Stages 5 and 6
setting AVERAGED best # the checkpoints whose mean is the final model
setting SCORING amr   # or `webnlg`

run_recipe() {
  local name elements value words=()
  for name in "${declared[@]}"; do
    elements=$name[@]
    for value in ${!elements+"${!elements}"}; do words+=("$name=$value"); done
  done
  # glibc would hand each large tensor back to the kernel, and fault it in again a step later.
  export MALLOC_MMAP_THRESHOLD_=1073741824 MALLOC_TRIM_THRESHOLD_=1073741824
  PYTHONPATH=$ROOT/recipes${PYTHONPATH:+:$PYTHONPATH} exec python -m stages \
    "$0" "${words[@]}" -- ${ARGUMENTS[@]+"${ARGUMENTS[@]}"}
}
