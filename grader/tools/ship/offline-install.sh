#!/usr/bin/env bash
# Installs the compilers, MPICH and the kit from this folder into PREFIX. It needs no network and no root.
set -euo pipefail
umask 022
here=$(dirname "$(realpath "$0")")
prefix=$(realpath -m "${1:?usage: install PREFIX}")
tools=$prefix/lib/kernel-clinic-tools
[[ $prefix != *[[:space:]]* ]] || { echo "conda's compilers cannot live in a path with a space" >&2 && exit 2; }
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

ln -s "$here/packages" "$scratch/packages"
printf '%s\n' @EXPLICIT "$scratch"/packages/* >"$scratch/packages.txt"
export MAMBA_ROOT_PREFIX=$scratch/root CONDA_PKGS_DIRS=$scratch/unpacked
"$here/micromamba" create --yes --quiet --offline --always-copy --prefix "$tools" --file "$scratch/packages.txt"
tar -xzf "$here/kernel-clinic-student.tar.gz" -C "$scratch"
"$here/micromamba" run --prefix "$tools" make -C "$scratch/kernel-clinic-student" install PREFIX="$prefix"
command -v make >/dev/null || ln -sfn ../lib/kernel-clinic-tools/bin/make "$prefix/bin/make"
