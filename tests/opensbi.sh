#!/bin/sh
# Usage: opensbi.sh FOLDER [MIRROR]
#
# Unpacks Debian 13's OpenSBI into FOLDER: its build as FOLDER/fw_dynamic.bin,
# and its source as FOLDER/source.
set -eu

# mmdebstrap comes back here, with apt set up for the new folder.
if [ "$1" = --hook ]; then
	export APT_CONFIG="$MMDEBSTRAP_APT_CONFIG"
	cd "$2"
	sed -i 's/^deb /deb-src /' etc/apt/sources.list
	apt-get -qq update
	apt-get -qq source --download-only opensbi
	exit
fi

folder=$1
shift
rm -rf "$folder"
mkdir -p "$folder"
mmdebstrap --quiet --variant=extract --include=opensbi \
	--extract-hook="sh '$(realpath "$0")' --hook \"\$1\"" \
	trixie "$folder/root" "$@"
dpkg-source --no-check -x "$folder"/root/opensbi_*.dsc "$folder/source"
cp "$folder/root/usr/lib/riscv64-linux-gnu/opensbi/generic/fw_dynamic.bin" "$folder"
rm -r "$folder/root"
