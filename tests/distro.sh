#!/bin/sh
# Usage: distro.sh ISA FOLDER [MIRROR]
#
# Unpacks Debian 13's own programs into FOLDER, as a sysroot. A mirror may lack
# some packages, so each is fetched by itself, in any version that it lists.
set -eu

packages='lua5.4 gzip openssl xz-utils python3-minimal libpython3-stdlib age
	sqlite3 perl-base jq coreutils ripgrep bash libunwind8 linux-perf'

fetch() {
	for version in $(apt-cache madison "$1" | cut -d '|' -f 2); do
		apt-get -qq download "$1=$version" 2>/dev/null && return
	done
	echo "distro.sh: $1 cannot be had" >&2
}

# mmdebstrap comes back here, with apt set up for the new folder.
if [ "$1" = --hook ]; then
	export APT_CONFIG="$MMDEBSTRAP_APT_CONFIG"
	mkdir "$2/debs"
	cd "$2/debs"
	# shellcheck disable=SC2086 # a list of words
	for package in $(apt-get -s install $packages |
		awk '$1 == "Inst" { print $2 }'); do
		fetch "$package"
	done
	for deb in *.deb; do
		dpkg-deb --extract "$deb" ..
	done
	exit
fi

isa=$1
folder=$2
shift 2
rm -rf "$folder" "$folder.part"
mkdir -p "$folder.part"
mmdebstrap --quiet --variant=extract --arch="$isa" \
	--include="libc6-$isa-cross" \
	--extract-hook="sh '$(realpath "$0")' --hook \"\$1\"" \
	trixie "$folder.part" "$@"
rm -r "$folder.part/debs"
ln -sfn usr/lib "$folder.part/lib"
# The cross toolchain's C library is the same, and stands in for a missing one.
if [ ! -e "$folder.part/usr/lib/$isa-linux-gnu/libc.so.6" ]; then
	cp -a "$folder.part/usr/$isa-linux-gnu/lib/." "$folder.part/usr/lib"
fi
mv "$folder.part" "$folder"
