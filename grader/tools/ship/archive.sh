# shellcheck shell=bash
# For dist.sh and release.sh: a folder to gather a package in, and packing it.

# Takes the name of the package's folder, and the archive to write.
begin_package() {
  package=$1
  archive=$2
  mkdir -p "$(dirname "$archive")"
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  stage=$scratch/$package
  mkdir "$stage"
}

# Takes paths, and tar's options for leaving some out. What editors and the labs' commands leave behind stays.
gather() {
  tar -c --exclude='*~' --exclude='.*.sw?' --exclude='*.orig' --exclude=.DS_Store --exclude='labs/*/saved' \
    --exclude='labs/*/*.html' --exclude='labs/*/*.zip' --exclude='labs/*/*.svg' --exclude='.hints-*.json' --exclude=.score.json \
    --exclude='labs/*/diagnosis.md' "$@" |
    tar -x -C "$stage"
}

finish_package() {
  (cd "$stage" && find . -type f -print0 | LC_ALL=C sort -z | xargs -0 cksum) >"$scratch/list"
  mv "$scratch/list" "$stage/.package"
  tar -czf "$archive.new" --sort=name --owner=0 --group=0 --mode=go+rX,go-w -C "$scratch" "$package"
  mv "$archive.new" "$archive"
  echo "Wrote $archive"
}
