#!/usr/bin/env bash
# Writes a weak definition of every function in the toolkit's runtime and driver, so that a program which only
# mentions one that the simulator lacks still links, and one that calls it is refused by name.
# Usage: refused_calls.sh CC CUDA_INCLUDE
set -euo pipefail
echo 'void refuse_unsupported_call(const char *name);'
"$1" -E -P -I "$2" -include cuda_runtime_api.h -include cuda.h -x c /dev/null | tr '\n' ' ' |
  grep -oE '(cudaError_t|CUresult) +cu(da)?[A-Z][A-Za-z0-9_]* *\(' | grep -oE 'cu(da)?[A-Z][A-Za-z0-9_]* *\($' | tr -d ' (' | sort -u |
  sed 's/.*/__attribute__((weak)) void &(void) { refuse_unsupported_call("&"); }/'
