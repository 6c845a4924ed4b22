#!/usr/bin/env bash
# Packs the whole kit, solutions and tests included.
set -euo pipefail
# shellcheck source=grader/tools/ship/archive.sh
source grader/tools/ship/archive.sh
[[ -d solutions ]] || { echo "This is a students' release. To pack it again: make release" >&2 && exit 2; }

begin_package kernel-clinic build/kernel-clinic.tar.gz
gather Makefile README.md LICENSE environment.yml .ci .clang-format .clang-tidy .devcontainer .gitattributes \
  .gitignore .vscode common grader handouts labs solutions
finish_package
