#!/bin/sh
# Usage: readme.sh DOCS LINUX
#
# Runs each `framewalk` command of the README, in a new folder that has the files
# which they name. DOCS is the installed manual, and LINUX a Linux tree.
set -eu

HOME=$(mktemp -d)
export HOME
trap 'rm -rf "$HOME"' EXIT
cd "$HOME"
cp "$1/demo.c" program.c
cp "$1/docs/examples/my_walker.c" "$1/docs/examples/my_unwinder.py" .
ln -s "$2" linux
printf '#include <stdio.h>\nint main(void) { puts("hello"); }\n' >hello.c
riscv64-linux-gnu-gcc -O2 hello.c

grep '^framewalk ' "$1/README.md" >commands
while read -r command; do
	echo "$command"
	sh -c "$command" >output 2>&1 </dev/null || {
		cat output
		exit 1
	}
done <commands
