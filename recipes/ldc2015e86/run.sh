#!/usr/bin/env bash
# The paper's setting on LDC2015E86, for holders of the licence. See ../ldc.sh.
source "$(dirname "$0")/../ldc.sh"
CORPUS=('ldc.py ldc2015e86 {}')
run_recipe
