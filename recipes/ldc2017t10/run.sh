#!/usr/bin/env bash
# The paper's setting on LDC2017T10, for holders of the licence. See ../ldc.sh.
source "$(dirname "$0")/../ldc.sh"
CORPUS=('ldc.py ldc2017t10 {}')
run_recipe
