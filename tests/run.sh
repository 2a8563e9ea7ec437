#!/usr/bin/env bash
# Lint, types, import rules and tests. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."
source recipes/environment.sh

ruff check .
ruff format --check .
mypy
lint-imports
OMP_NUM_THREADS=1 pytest -n auto --maxprocesses 4 --dist loadgroup "$@"
