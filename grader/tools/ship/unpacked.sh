#!/usr/bin/env bash
# After a package is unpacked over an earlier one: removes the kit's own sources that it no longer has, which
# would otherwise be built too. Leaves a copy of the package's list as the stamp that is named.
set -euo pipefail
stamp=$1
mkdir -p build
for earlier in build/package-*; do
  [[ -f $earlier ]] || continue
  comm -23 <(cut -d ' ' -f 3- "$earlier" | sort) <(cut -d ' ' -f 3- .package | sort) |
    while read -r file; do
      if [[ $file == ./grader/* || $file == ./common/* ]]; then rm -f -- "$file"; fi
    done
  rm "$earlier"
done
find grader common -type d -empty -delete
cp .package "$stamp"
