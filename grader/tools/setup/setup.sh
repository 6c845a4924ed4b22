#!/usr/bin/env bash
# Finds the tools that the kit needs, tries each on a tiny program, replaces those that are missing or fail, and
# records them for make (build/toolchain.mk) and for the clinic command (build/toolchain.json).
# Run from the kit's root. FETCH_CUDA=13.N takes that nvcc from PyPI, whatever is on PATH.
# With arguments, it meets those needs (see packages.sh) and does nothing else.
# shellcheck source-path=SCRIPTDIR
set -euo pipefail
here=$(dirname "$0")
source "$here/packages.sh"
source "$here/pypi.sh"
source "$here/room.sh"
source "$here/trials.sh"
source "$here/gcc.sh"
source "$here/cuda.sh"
source "$here/mpich.sh"
source "$here/record.sh"

unset PREFIX # `make install` hands it down, and conda's pkg-config would search there

kit_needs=(gcc g++ pkg-config objcopy:binutils diff:diffutils check.pc:check jansson.pc:libjansson-dev
  libdw.pc:libdw-dev libelf.pc:libelf-dev libxxhash.pc:libxxhash-dev libarchive.pc:libarchive-dev
  libcmark-gfm.pc:libcmark-gfm-dev cmark-gfm-core-extensions.h:libcmark-gfm-extensions-dev)

[[ $(uname -s) == Linux ]] ||
  fail "the kit needs Linux (WSL2 will do): NVIDIA makes no nvcc for $(uname -s). Use the kit's dev container:
  devcontainer up --workspace-folder .    (see handouts/setting-up.md)"
if (($#)); then
  provide "$@"
  exit
fi

mkdir -p $trials
trap 'rm -rf $trials' EXIT
require_room 8 8 64
provide "${kit_needs[@]}"
choose_gcc
choose_nvcc
choose_mpich
record_tools
