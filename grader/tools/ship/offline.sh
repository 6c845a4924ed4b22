#!/usr/bin/env bash
# Packs the students' release with micromamba and every package of environment.yml, for a machine with no network.
set -euo pipefail
micromamba=${MAMBA_EXE:-$(command -v micromamba)} ||
  { echo "make offline needs micromamba on PATH: see handouts/setting-up.md" >&2 && exit 2; }
scratch=$(mktemp -d -p "$PWD/build")
trap 'rm -rf "$scratch"' EXIT
stage=$scratch/kernel-clinic-offline
mkdir -p "$stage/packages"

# The packages are chosen for the oldest C library that clusters still run, not for this machine's.
CONDA_OVERRIDE_GLIBC=2.28 CONDA_PKGS_DIRS=$scratch/downloads "$micromamba" create --yes --quiet --download-only \
  --root-prefix "$scratch/root" --file environment.yml
find "$scratch/downloads" \( -name '*.conda' -o -name '*.tar.bz2' \) -type f -exec mv -t "$stage/packages" {} +
cp -L "$micromamba" "$stage/micromamba"
cp build/kernel-clinic-student.tar.gz "$stage/"
cp grader/tools/ship/offline-install.sh "$stage/install"
tar -cf build/kernel-clinic-offline.tar --owner=0 --group=0 --mode=go+rX -C "$scratch" kernel-clinic-offline
echo "Wrote build/kernel-clinic-offline.tar. There: tar -xf it, then run kernel-clinic-offline/install PREFIX"
