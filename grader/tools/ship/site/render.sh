#!/usr/bin/env bash
# Renders each page of handouts/ into page.html, with links between the pages turned into links between the results.
# With the argument "instructor" it makes a site of its own, which also has the instructor's notes and each lab's bugs.
set -euo pipefail
cd "$(dirname "$0")/../../../.."
site=grader/tools/ship/site out=build/handouts start=index.html
[[ ${1:-} == instructor ]] && out=build/instructor-site start=instructor/index.html
command -v cmark-gfm >/dev/null || grader/tools/setup/setup.sh cmark-gfm

# Reads Markdown. The arguments are the page's path in handouts/, and the way from there to the top.
render() {
  local name=${1%.md}
  cmark-gfm --extension table | sed -E 's|(href="(\.\./)?)README\.md|\1index.md|g; s|(href="(\.\./)?[a-z-]+)\.md|\1.html|g' >$out/body
  sed -nE '1s|<h1>(.*)</h1>|<title>\1</title>|p' $out/body >$out/title
  sed -e "s|href=\"|&$2|g" -e "/<!-- title -->/r $out/title" -e "/<!-- body -->/r $out/body" $site/page.html \
    >"$out/${name/README/index}.html"
}

rm -rf $out
mkdir -p "$out/$(dirname $start)"
cp -r handouts/figures $site/style.css $out/
for page in handouts/*.md; do render "${page#handouts/}" "" <"$page"; done
for page in handouts/instructor/*.md; do
  [[ ${1:-} == instructor ]] || break
  lab=$(basename "$page" .md)
  {
    cat "$page"
    if [[ -d labs/$lab ]]; then
      printf '\n[The handout](../%s.md) · [All labs](README.md)\n' "$lab"
      build/bin/clinic bugs "$lab" | sed 1d
    fi
  } | render "${page#handouts/}" ../
done
rm $out/body $out/title
echo "Open $out/$start"
