#!/bin/sh
# Usage: debian.sh SUITE [MIRROR]
#
# Makes a minimal Debian in a temporary directory, and runs the README's commands
# there on a copy of the sources. It installs the result of `make deb` in a second
# minimal system, and runs them as an ordinary user. Only make, and python3 for the
# example unwinder, are installed beforehand, so a package that we fail to name is missed.
set -eu

[ "$(id -u)" = 0 ] || exec sudo sh "$0" "$@"
# In namespaces of their own, the mounts and processes end with this script.
[ $$ = 1 ] || exec unshare --mount --pid --fork --kill-child --mount-proc sh "$0" "$@"

work=$(mktemp -d "${TMPDIR:-/var/tmp}/framewalk-debian-XXXXXX")
trap 'rm -rf --one-file-system "$work"' EXIT
trap 'exit 1' INT TERM

# inside ROOT COMMAND: runs a shell command there, in a clean environment.
inside() {
	# shellcheck disable=SC2016 # the inner shell expands them
	unshare --mount sh -ec '
		mount --rbind /dev "$1/dev"
		mount -t proc proc "$1/proc"
		exec chroot "$1" env -i PATH=/usr/sbin:/usr/bin HOME=/root \
			LANG=C.UTF-8 WERROR=1 http_proxy="${http_proxy:-}" \
			sh -ec "$2"' sh "$@"
}

suite=$1
shift
builder=$work/builder
user=$work/user
echo "== debootstrap"
PATH=$PATH:/usr/sbin debootstrap --variant=minbase --include=make,python3 "$suite" \
	"$builder" "$@" >"$work/log" 2>&1 || {
	cat "$work/log"
	exit 1
}
cp /etc/hosts "$builder/etc"
tar -xf /usr/src/linux-source-6.12.tar.xz -C "$builder/usr/src" --occurrence \
	linux-source-6.12/arch/riscv linux-source-6.12/arch/s390
cp tests/readme.sh "$builder/tmp"
cp -a "$builder" "$user"
mkdir "$builder/framewalk"
tar -c --exclude=./build --exclude=./.git . | tar -x -C "$builder/framewalk"

echo "== make run, make install, make deb"
# shellcheck disable=SC2016
inside "$builder" 'cd /framewalk && make run && make install && make deb
	PATH=/framewalk/build/bin:$PATH sh /tmp/readme.sh \
		/usr/local/share/doc/framewalk /usr/src/linux-source-6.12'

echo "== the package, in a system of its own"
cp "$builder"/framewalk/build/framewalk_*.deb "$user/tmp"
inside "$user" '
	apt-get update -qq
	DEBIAN_FRONTEND=noninteractive apt-get install -qq \
		--no-install-recommends /tmp/framewalk_*.deb >/dev/null
	runuser -u nobody -- sh /tmp/readme.sh \
		/usr/share/doc/framewalk /usr/src/linux-source-6.12'

echo "== make test"
inside "$builder" 'cd /framewalk && make test'
