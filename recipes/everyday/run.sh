#!/usr/bin/env bash
# Fine-tunes a model on the open mix and the everyday grammar. --system must name the model's own.
#   AMR_MODEL  the model's folder
source "$(dirname "$0")/../stages.sh"

SYSTEM=pretrained NEURAL='pretrained graph_transformer_faithful' CLASSICAL=''
AVERAGED=(last)

write_corpus() {
  python "$ROOT/preprocess/open_amr.py" "$1"
  python "$ROOT/preprocess/capitalize.py" "$1/train/minecraft.amr"
  python "$ROOT/preprocess/everyday.py" "$1/train/everyday.amr" "$PAIRS"
}

for_system() {
  [ -f "${AMR_MODEL-}/manifest.json" ] || wrong_call "set AMR_MODEL to a model folder"
  AMR_MODEL=$(cd "$AMR_MODEL" && pwd) # a folder called default is not the built-in model
  PREPARE_FLAGS=(--like "$AMR_MODEL")
  BINARIZE_FLAGS=(--srcdict "$AMR_MODEL/dictionary.txt")
  PREPARE_INPUTS=("$AMR_MODEL"/{dictionary.txt,settings.json})
  if [ "$SYSTEM" = pretrained ]; then # one epoch
    PAIRS=8000 UPDATES=740 TOKENS=500 TUNING=(--lr 8e-4)
  else # seven epochs
    PAIRS=10000 UPDATES=1600 TOKENS=1200 TUNING=(--lr 1e-3 --dropout 0.15 --weight-decay 0.1)
  fi
}

configure() {
  small_data_schedule "$UPDATES" "$TOKENS"
  TRAIN_FLAGS+=("${TUNING[@]}" --init-model "$AMR_MODEL" --warmup-updates 30 --disable-validation)
  TRAIN_FLAGS+=(--save-interval-updates 200 --keep-interval-updates 1)
  TRAIN_INPUTS+=("$AMR_MODEL")
}

run_recipe "$@"
