#!/usr/bin/env bash
# Installs the built kit in PREFIX/lib/kernel-clinic, laid out as it is here, so that the command finds its parts
# in the same way. Usage: install.sh DESTDIR PREFIX [with-solutions]
set -euo pipefail
umask 022
prefix=$1$(realpath -m -- "${2/#\~/$HOME}")
home=$prefix/lib/kernel-clinic
if ! mkdir -p "$prefix"/{lib,bin,share/man/man1,share/bash-completion/completions} 2>/dev/null ||
  [[ ! -w $prefix/lib ]]; then
  echo "install: cannot write in $prefix. Choose a folder of your own: make install PREFIX=~/.local" >&2
  exit 2
fi
stage=$(mktemp -d "$home.XXXXXX")
trap 'rm -rf "$stage"' EXIT

# The starters are made afresh, so that work done in this tree is not handed to everyone.
build/bin/clinic init "$stage" --given-only >/dev/null
parts=(LICENSE environment.yml .gitattributes .vscode common grader handouts/*.* handouts/figures
  build/bin build/lib build/toolchain.json)
for fetched in build/cuda build/mpich; do
  if grep -q "\"$fetched/" build/toolchain.json; then parts+=("$fetched"); fi
done
[[ ${3:-} == with-solutions ]] && parts+=(solutions handouts/instructor)
tar -c --exclude=grader/tests --exclude=grader/tools/benchmarks "${parts[@]}" | tar -x --no-same-owner -C "$stage"
"$stage/build/bin/clinic" init "$stage" >/dev/null
rm "$stage/.layout.json"
chmod -R u+w,go+rX,go-w "$stage"

rm -rf "$home"
mv "$stage" "$home"
ln -sfn ../lib/kernel-clinic/build/bin/clinic "$prefix/bin/clinic"
install -m 644 grader/tools/ship/completion.bash "$prefix/share/bash-completion/completions/clinic"
grader/tools/ship/manual.sh >"$prefix/share/man/man1/clinic.1"
echo "Installed $prefix/bin/clinic. Each student now runs: clinic init DIR"
