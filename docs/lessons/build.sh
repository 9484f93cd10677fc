#!/bin/sh
# build.sh FRAMEWALK FOLDER: turns the lessons into pages that work offline.
#
# The commands of each lesson's exercise are run, and what they write is added
# to its page. FOLDER is replaced only once all of that has worked.
set -eu

framewalk=$(realpath "$1")
folder=$2
lessons=$(dirname "$(realpath "$0")")
draft=$folder.draft
trap 'rm -rf "$draft"' EXIT

run() {
	(cd "$draft" && "$framewalk" "$@" >/dev/null </dev/null)
}

# Runs a command of $lesson's exercise, given as its words. Prints any drawings.
exercise() {
	for file; do :; done
	shift
	run "$@"
	case $file in
	*.html)
		sed -i "s|^ *<!-- a lesson's link -->\$|<a href='$lesson.html'>Lesson</a>|" \
			"$draft/$file"
		;;
	*.svg)
		echo "<figure><img src='$file' alt='The stack, without labels'></figure>"
		# shellcheck disable=SC2046 # its words have no spaces
		run $(echo "$*" | sed 's/ --no-labels//; s/\.svg$/-labelled.svg/')
		echo "<details><summary>The same with its labels</summary><figure>"
		echo "<img src='${file%.svg}-labelled.svg' alt='The stack, labelled'>"
		echo "</figure></details>"
		;;
	esac
}

# The address of an exercise's page becomes a link. The drawings go before the answers.
page() {
	echo "<!DOCTYPE html><html lang='en'><meta charset='utf-8'>"
	echo "<meta name='viewport' content='width=device-width'>"
	echo "<title>$(sed -n '1s/^# //p' "$1")</title>"
	echo "<link rel='stylesheet' href='style.css'><main>"
	cmark-gfm --unsafe --extension table "$1" >"$draft/body"
	sed -i -e 's/href="README\.md"/href="index.html"/' \
		-e 's/\(href="[^"]*\)\.md"/\1.html"/g' \
		-e 's|<code>\([a-z]*\.html\)\(#[^<]*\)</code>|<a class="page" href="\1\2">\1</a>|' \
		"$draft/body"
	sed '/^<details>/,$d' "$draft/body"
	sed -n '/^framewalk explain /p' "$1" >"$draft/commands"
	while read -r command; do
		# shellcheck disable=SC2086 # its words have no spaces
		exercise $command
	done <"$draft/commands"
	sed -n '/^<details>/,$p' "$draft/body"
	rm "$draft/body" "$draft/commands"
}

rm -rf "$draft"
mkdir -p "$draft"
cp "$lessons"/*.c "$lessons"/*.cc "$lessons/style.css" "$draft"
page "$lessons/README.md" >"$draft/index.html"
for text in "$lessons"/[0-9]*.md; do
	lesson=$(basename "$text" .md)
	page "$text" >"$draft/$lesson.html"
done
rm -rf "$folder"
mv "$draft" "$folder"
