#!/usr/bin/env bash
# Renders each page of handouts/ into page.html, with links between the pages turned into links between the results.
set -euo pipefail
cd "$(dirname "$0")/../../../.."
out=build/handouts
command -v cmark-gfm >/dev/null || grader/tools/setup/setup.sh cmark-gfm

rm -rf $out
mkdir -p $out
cp -r handouts/figures grader/tools/ship/site/style.css $out/
for page in handouts/*.md; do
  name=$(basename "$page" .md)
  [[ $name == README ]] && name=index
  cmark-gfm --extension table "$page" | sed -E 's|href="README\.md|href="index.md|g; s|(href="[a-z-]+)\.md|\1.html|g' >$out/body
  sed -nE '1s|<h1>(.*)</h1>|<title>\1</title>|p' $out/body >$out/title
  sed -e "/<!-- title -->/r $out/title" -e "/<!-- body -->/r $out/body" grader/tools/ship/site/page.html >"$out/$name.html"
done
rm $out/body $out/title
echo "Open $out/index.html"
