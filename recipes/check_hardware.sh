#!/usr/bin/env bash
# Checks fp16, bf16 and data-parallel training on this machine against one device in fp32.
# Without a GPU it runs all but bf16 on the CPU.          usage: check_hardware.sh [WORK]
set -euo pipefail
source "$(dirname "$0")/environment.sh"
work=${1:-$ROOT/work/check_hardware}
bash "$ROOT/recipes/demo/run.sh" --work "$work" --stop-stage 3

gpus=$(python -c 'import torch; print(torch.cuda.device_count())')
plugin=(--user-dir "$ROOT/fairseq_amr" --task amr_graph)

# run NAME COMMAND...: a short training with no dropout. Prints the validation loss.
run() {
  local name=$1
  shift
  rm -rf "${work:?}/$name"
  "$@" "$work/bin" "${plugin[@]}" --arch graph_transformer_small --criterion copy_generator \
    --encoder-layers 2 --decoder-layers 1 --dropout 0 --optimizer adam --lr 5e-4 --batch-size 8 \
    --max-update 20 --num-workers 0 --log-format simple --save-dir "$work/$name" \
    >"$work/$name.log" 2>&1 || { echo "$name failed; see $work/$name.log" >&2 && return 1; }
  sed -n "s/.*'valid' subset | loss \([^ ]*\).*/\1/p" "$work/$name.log" | tail -n 1
}

# compare NAME LOSS TOLERANCE
compare() {
  python -c 'import sys
name, (loss, tolerance, expected) = sys.argv[1], map(float, sys.argv[2:])
good = abs(loss - expected) <= tolerance
print("ok    " if good else "FAILED", name, "has loss", loss, "against", expected)
sys.exit(not good)' "$@" "$expected"
}

workers=$((gpus > 1 ? gpus : 2))
one=(fairseq-train --distributed-world-size 1 --update-freq "$workers")
expected=$(run fp32 "${one[@]}")

device='the CPU'
if [ "$gpus" -gt 0 ]; then
  device='a GPU'
  loss=$(run bf16 "${one[@]}" --bf16)
  compare "bf16 on $device" "$loss" 0.1
fi

half=(--fp16 --fp16-init-scale 4)
loss=$(run fp16 "${one[@]}" "${half[@]}")
compare "fp16 on $device" "$loss" 0.1
fairseq-generate "$work/bin" "${plugin[@]}" --path "$work/fp16/checkpoint_last.pt" --fp16 \
  --beam 2 --scoring sacrebleu --results-path "$work/fp16" 2>>"$work/fp16.log"
echo "ok     fp16 generation wrote $(grep -c '^D-' "$work/fp16/generate-test.txt") sentences"

if [ "$gpus" -gt 1 ]; then
  loss=$(run parallel fairseq-train)
  compare "training on $gpus GPUs" "$loss" 0.01
else
  loss=$(run parallel env CUDA_VISIBLE_DEVICES= torchrun --nproc-per-node 2 --no-python \
    fairseq-train --cpu --distributed-backend gloo --distributed-world-size 2 --ddp-backend legacy_ddp)
  compare "training in 2 CPU processes" "$loss" 0.01
fi
