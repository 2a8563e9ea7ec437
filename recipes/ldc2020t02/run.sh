#!/usr/bin/env bash
# The paper's setting on LDC2020T02, for holders of the licence. See ../ldc.sh.
source "$(dirname "$0")/../ldc.sh"
CORPUS=('ldc.py ldc2020t02 {}')
run_recipe
