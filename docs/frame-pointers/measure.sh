#!/bin/sh
# Usage: measure.sh FRAMEWALK PLAIN_LIBC CFLAGS SOURCE...
#
# Prints the table of docs/frame-pointers.md. PLAIN_LIBC is a folder from
# `make libc`, built without links: frame pointers, or the backchain.
set -eu

framewalk=$1 plain_libc=$2 cflags=$3
shift 3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

quietly() {
	"$@" </dev/null 2>"$work/errors" || { cat "$work/errors" >&2; exit 1; }
}

# measure LABEL OPTION...: prints the label, two scores, the steps and the bytes.
measure() {
	printf '%s\t' "$1"
	shift
	quietly "$framewalk" build --arch "$isa" --cflags "$cflags" "$@" "$source" \
		-o "$work/task" >/dev/null
	quietly "$framewalk" verify --walker linux-2024,frame --sites 0 "$work/task" >"$work/report"
	"$isa-linux-gnu-size" -A "$work/task" | cat "$work/report" - | awk -v OFS='\t' '
		$2 == "steps," { gsub(",", "", $1); steps = $1 }
		$1 == "linux-2024" { linux = $2 }
		$1 == "frame" { frame = $2 }
		$1 == ".text" { print linux, frame, steps, $2 }'
}

# The first build's costs are counts, and the others' are set against them.
print_rows() {
	awk -F '\t' -v isa="$isa" -v program="${source##*/}" '
		function cost(column) {
			if (NR > 1)
				return sprintf("%+.1f%%", 100 * ($column / least[column] - 1))
			return least[column] = $column
		}
		{ print "|", isa, "|", program, "|", $1, "|", $2, "|", $3, "|", cost(4), "|", cost(5), "|" }' "$1"
}

echo '| ISA | Program | Links in | linux-2024 | frame | Instructions | Code bytes |'
echo '|---|---|---|---|---|---|---|'
for isa in riscv64 s390x; do
	case $isa in
	riscv64) without_links=-fomit-frame-pointer ;;
	s390x) without_links=-mno-backchain ;;
	esac
	for source; do
		{
			measure nothing --libc "$plain_libc" --cflags "$without_links"
			measure 'the program' --libc "$plain_libc"
			measure 'program and libc'
		} >"$work/rows"
		print_rows "$work/rows"
	done
done
