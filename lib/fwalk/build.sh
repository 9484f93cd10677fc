#!/bin/sh
# Usage: sh build.sh ISA ARCHIVE [FLAG...]
#
# Builds libfwalk from the sources beside this script, with your own compiler
# flags. ISA is riscv64 or s390x. CC and AR default to Debian's cross tools.
set -eu

if [ $# -lt 2 ] || { [ "$1" != riscv64 ] && [ "$1" != s390x ]; }; then
	echo "usage: sh $0 riscv64|s390x ARCHIVE [FLAG...]" >&2
	exit 2
fi
isa=$1
archive=$2
shift 2
sources=$(dirname "$0")
objects=$(mktemp -d)
trap 'rm -rf "$objects"' EXIT

for source in "$sources"/*.c "$sources"/table/*.c "$sources"/skid/*.c \
	"$sources/$isa"/*.c; do
	name=$(printf %s "${source#"$sources"/}" | tr / _)
	${CC:-$isa-linux-gnu-gcc} -std=gnu11 -O2 -ffreestanding -fno-stack-protector \
		-ffunction-sections -fdata-sections -I"$sources" -I"$sources/$isa" \
		"$@" -c "$source" -o "$objects/${name%.c}.o"
done
rm -f "$archive"
${AR:-$isa-linux-gnu-ar} qcsD "$archive" "$objects"/*.o
