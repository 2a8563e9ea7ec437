#!/usr/bin/env bash
# Fine-tunes a `pretrained` model's adapters, for an epoch on the open mix and the everyday grammar.
#   AMR_MODEL  the model's folder
source "$(dirname "$0")/../stages.sh"

SYSTEM=pretrained NEURAL=pretrained CLASSICAL=''
AVERAGED=(last)

write_corpus() {
  python "$ROOT/preprocess/open_amr.py" "$1"
  python "$ROOT/preprocess/capitalize.py" "$1/train/minecraft.amr"
  python "$ROOT/preprocess/everyday.py" "$1/train/everyday.amr" 8000
}

for_system() {
  [ -f "${AMR_MODEL-}/manifest.json" ] || wrong_call "set AMR_MODEL to a model folder"
  PREPARE_FLAGS=(--like "$AMR_MODEL")
  BINARIZE_FLAGS=(--srcdict "$AMR_MODEL/dictionary.txt")
  PREPARE_INPUTS=("$AMR_MODEL"/{dictionary.txt,settings.json})
}

configure() {
  small_data_schedule 740 500
  TRAIN_FLAGS+=(--init-model "$AMR_MODEL" --lr 8e-4 --warmup-updates 30 --disable-validation)
  TRAIN_FLAGS+=(--save-interval-updates 200 --keep-interval-updates 1)
  TRAIN_INPUTS+=("$AMR_MODEL")
}

run_recipe "$@"
