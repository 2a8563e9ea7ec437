# Makes .venv if it is missing or stale. The recipes and tests/run.sh source it, to get its PATH.
#   PYTHON  the interpreter to make it from (default: the first of python3, 3.12, 3.11, 3.10 to fit)
#   VENV    another place for it

set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
VENV=${VENV:-$ROOT/.venv}

find_python() {
  local candidate
  for candidate in ${PYTHON:-python3 python3.12 python3.11 python3.10}; do
    if "$candidate" -c 'import sys; sys.exit(not (3, 10) <= sys.version_info < (3, 13))' 2>/dev/null; then
      echo "$candidate"
      return
    fi
  done
  echo "Training needs Python 3.10, 3.11 or 3.12; name one with PYTHON=..." >&2
  return 1
}

set_up() {
  local python wanted pip=("$VENV/bin/python" -m pip install --quiet --disable-pip-version-check)
  wanted="$ROOT $(cat "$ROOT"/{setup.py,fairseq_amr/_startup.py} | cksum)"
  [ "$(cat "$VENV/.fairseq-amr" 2>/dev/null)" != "$wanted" ] || return 0
  echo "Setting up $VENV. This takes a few minutes, once: fairseq is compiled." >&2
  if [ ! -x "$VENV/bin/python" ]; then
    python=$(find_python)
    "$python" -m venv "$VENV"
  fi
  "${pip[@]}" 'pip<24.1' # later ones reject the metadata of fairseq's omegaconf
  # A torch that is there already is the user's choice of build, and stays.
  "$VENV/bin/python" -c 'import torch' 2>/dev/null || "${pip[@]}" torch==2.13.0
  "${pip[@]}" --editable "$ROOT[dev]"
  echo "$wanted" >"$VENV/.fairseq-amr"
}

set_up >&2
export PATH=$VENV/bin:$PATH
