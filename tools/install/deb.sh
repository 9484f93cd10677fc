#!/bin/sh
# Usage: deb.sh VERSION BUILD FILE...
#
# Makes BUILD/framewalk_VERSION_ARCHITECTURE.deb, for the Debian release that it
# runs on. BUILD and the files are as for install.sh.
set -eu
umask 022

version=$1
build=$2
architecture=$(dpkg --print-architecture)
package=$build/framewalk_${version}_$architecture.deb
work=$(mktemp -d "$build/deb-XXXXXX")
trap 'rm -rf "$work"' EXIT
trap 'exit 1' INT TERM
root=$work/root
shift

FRAMEWALK_ROOT=$root/usr sh tools/install/install.sh install "$@" >/dev/null
gzip -9n "$root/usr/share/man/man1/framewalk.1"

# dpkg-shlibdeps insists on a source package's control file, even an empty one.
mkdir "$work/debian" "$root/DEBIAN"
: >"$work/debian/control"
libraries=$(cd "$work" && dpkg-shlibdeps -O root/usr/lib/framewalk/bin/framewalk)

# The two QEMU names are virtual: the real packages differ between releases.
cat >"$root/DEBIAN/control" <<CONTROL
Package: framewalk
Version: $version
Architecture: $architecture
Maintainer: $DEB_MAINTAINER
Section: devel
Priority: optional
Installed-Size: $(du -sk --apparent-size "$root/usr" | cut -f1)
Depends: ${libraries#*=},
 gcc-riscv64-linux-gnu, binutils-riscv64-linux-gnu, qemu-system-riscv64,
 gcc-s390x-linux-gnu, binutils-s390x-linux-gnu, qemu-system-s390x,
 libc6-dev-riscv64-cross, libc6-dev-s390x-cross
Recommends: g++-riscv64-linux-gnu, g++-s390x-linux-gnu, libdevel-nytprof-perl
Suggests: clang-19, gdb-multiarch, hercules, linux-perf
Description: bare-metal test bench for stack unwinders
 framewalk runs Linux programs under a small supervisor on riscv64 and s390x,
 interrupts them, and judges stack walkers against the true call chain at every
 instruction. It also profiles, checks a platform's timers and PMU, and draws
 stack frames.
CONTROL
(cd "$root" && find usr -type f -print0 | LC_ALL=C sort -z |
	xargs -0 md5sum >DEBIAN/md5sums)

dpkg-deb --root-owner-group -Zxz -z1 --build "$root" "$work/new.deb" >/dev/null
mv "$work/new.deb" "$package"
echo "Made $package"
