#!/bin/sh
# Usage: sid.sh FOLDER [MIRROR]
#
# Unpacks Debian unstable's binutils for s390x into FOLDER, with their own
# libraries, and writes FOLDER/as, ld and readelf, which run on any release.
# The walkers' part of its Linux source goes into FOLDER/linux. Its OpenSBI is
# in FOLDER/root.
set -eu

folder=$(realpath -m "$1")
rm -rf "$folder"
mkdir -p "$folder/apt/lists/partial" "$folder/apt/archives/partial"
cd "$folder"
echo "deb ${2:-http://deb.debian.org/debian} sid main" >apt/sources.list
: >apt/status

# This machine's apt, with a state of its own.
sid() {
	apt-get -qq -o Dir::Etc::SourceList="$folder/apt/sources.list" \
		-o Dir::Etc::SourceParts=- -o Dir::Cache="$folder/apt" \
		-o Dir::State::Lists="$folder/apt/lists" \
		-o Dir::State::status="$folder/apt/status" "$@"
}

sid update
sid install --download-only --no-install-recommends binutils-s390x-linux-gnu \
	linux-source opensbi
for deb in apt/archives/*.deb; do
	dpkg-deb --extract "$deb" root
done
mkdir linux
tar -xf root/usr/src/linux-source-*.tar.xz -C linux --strip-components=1 \
	--wildcards --no-wildcards-match-slash '*/arch/riscv' '*/arch/s390' \
	'*/kernel/unwind' '*/include/linux' '*/include/asm-generic'
rm -r apt root/usr/src
for tool in as ld readelf; do
	cat >"$tool" <<'END'
#!/bin/sh
usr=$(dirname "$0")/root/usr
loader=$(echo "$usr"/lib/*/ld-linux*.so.*)
exec "$loader" --library-path "${loader%/*}" \
	"$usr/bin/s390x-linux-gnu-$(basename "$0")" "$@"
END
	chmod +x "$tool"
done
