#!/usr/bin/env bash
# Packs what students get: the labs as `clinic init` lays them out, and the sources that check them.
# The arguments are the archive to write, the labs (all, if empty), the number of hint steps (all, if empty), and
# any word for blank starters.
set -euo pipefail
# shellcheck source=grader/tools/ship/archive.sh
source grader/tools/ship/archive.sh
read -ra labs <<<"${2//,/ }"

begin_package kernel-clinic-student "$1"
build/bin/clinic init "$stage" "${labs[@]}" ${3:+--hints "$3"} ${4:+--blank} --given-only >/dev/null
# The tests and the benchmarks hold cured kernels, and the class's grader needs what students do not have.
gather --exclude=grader/tests --exclude=grader/tools/benchmarks --exclude=grader/class --exclude=grader/README.md \
  Makefile LICENSE environment.yml .devcontainer .gitattributes .gitignore .vscode common grader
# `make submit` checks a pack against these, in case the student has edited a given file.
mkdir -p "$stage/.given"
cp -r "$stage/labs" "$stage/common" "$stage/.given/"
finish_package
