#!/usr/bin/env bash
# One stage of the built-in `best`: Flan-T5-base with LoRA, for an epoch of the general recipe's data.
#   AMR_MODEL    the folder of the stage before, to go on from (default: none, the first stage)
#   AMR_STAGE    the stage's number, which orders its data and names its work folder (1)
#   AMR_UPDATES  the updates to train for (one epoch's)
source "$(dirname "$0")/../settings.sh"

whole_number AMR_STAGE 1
whole_number AMR_UPDATES 1
default_system pretrained
SYSTEMS=(pretrained)
WORK_SUFFIX=${AMR_STAGE:-1}
CORPUS=('general.py {}')
CANONICAL=(all)
PREPARE_FLAGS=(--keep-senses)
DATA_FLAGS=(--hints)
AVERAGED=(last)

UPDATES=${AMR_UPDATES:-1300} BATCH_TOKENS=1100
TRAIN_FLAGS=(--base-model google/flan-t5-base --tuning lora --linearization outline --int8-base)
TRAIN_FLAGS+=(--lr 1e-3 --warmup-updates 40 --seed "${AMR_STAGE:-1}" --disable-validation)
TRAIN_FLAGS+=(--save-interval-updates 100 --keep-interval-updates 1 --log-interval 20)
if [ -f "${AMR_MODEL-}/manifest.json" ]; then
  START_MODEL=$(cd "$AMR_MODEL" && pwd) # a folder called best is not the built-in model
  TRAIN_FLAGS+=(--init-model "$START_MODEL")
  TRAIN_INPUTS=("$START_MODEL")
elif [ -n "${AMR_MODEL-}" ]; then
  WRONG_CALL='set AMR_MODEL to a model folder'
else
  TRAIN_FLAGS+=(--dropout 0) # nothing is seen twice in a first epoch
fi

run_recipe
