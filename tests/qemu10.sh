#!/bin/sh
# Usage: qemu10.sh FOLDER [MIRROR]
#
# Unpacks Debian 13's QEMU for riscv64 into FOLDER, with its own libraries, and
# writes FOLDER/qemu, which runs it on any Debian release.
set -eu

folder=$1
shift
rm -rf "$folder"
mkdir -p "$folder"
mmdebstrap --quiet --variant=extract --include=qemu-system-riscv trixie \
	"$folder/root" "$@"
cat >"$folder/qemu" <<'END'
#!/bin/sh
usr=$(dirname "$0")/root/usr
loader=$(echo "$usr"/lib/*/ld-linux*.so.*)
exec "$loader" --library-path "${loader%/*}" "$usr/bin/qemu-system-riscv64" \
	-L "$usr/share/qemu" "$@"
END
chmod +x "$folder/qemu"
