#!/bin/sh
# Usage: debian.sh SUITE [MIRROR]
#
# Makes a minimal Debian in a temporary directory, and runs the README's commands
# there as an ordinary user, on a copy of the sources. It installs the result of
# `make deb` in a second minimal system, and runs the `framewalk` commands again.
# Only make, sudo, and python3 for the example unwinder are installed beforehand, so
# a package that we fail to name is missed.
set -eu

[ "$(id -u)" = 0 ] || exec sudo sh "$0" "$@"
# In namespaces of their own, the mounts and processes end with this script.
[ $$ = 1 ] || exec unshare --mount --pid --fork --kill-child --mount-proc sh "$0" "$@"

work=$(mktemp -d "${TMPDIR:-/var/tmp}/framewalk-debian-XXXXXX")
trap 'rm -rf --one-file-system "$work"' EXIT
trap 'exit 1' INT TERM

# inside ROOT USER COMMAND: runs a shell command there, in a clean environment.
inside() {
	# shellcheck disable=SC2016 # the inner shell expands them
	unshare --mount sh -ec '
		mount --rbind /dev "$1/dev"
		mount -t proc proc "$1/proc"
		exec chroot "$1" env -i PATH=/usr/bin LANG=C.UTF-8 WERROR=1 \
			http_proxy="${http_proxy:-}" \
			/usr/sbin/runuser -u "$2" -- sh -ec "$3"' sh "$@"
}

suite=$1
shift
builder=$work/builder
installed=$work/installed
echo "== debootstrap"
PATH=$PATH:/usr/sbin debootstrap --variant=minbase --include=make,sudo,python3 "$suite" \
	"$builder" "$@" >"$work/log" 2>&1 || {
	cat "$work/log"
	exit 1
}
cp /etc/hosts "$builder/etc"
tar -xf /usr/src/linux-source-6.12.tar.xz -C "$builder/usr/src" --occurrence \
	linux-source-6.12/arch/riscv linux-source-6.12/arch/s390
cp tests/readme.sh "$builder/tmp"
cat >"$builder/etc/sudoers.d/user" <<END
Defaults env_keep += http_proxy
user ALL = NOPASSWD: ALL
END
inside "$builder" root '/usr/sbin/useradd --create-home user'
cp -a "$builder" "$installed"
tar -c --exclude=./build --exclude=./.git . |
	inside "$builder" user 'mkdir ~/framewalk; tar -x -C ~/framewalk'

for command in 'make run' 'make test' 'sudo make install' 'make deb'; do
	echo "== $command"
	inside "$builder" user "cd ~/framewalk; $command"
done

echo "== the commands, from the checkout"
# shellcheck disable=SC2016
inside "$builder" user 'PATH=~/framewalk/build/bin:$PATH sh /tmp/readme.sh \
	/usr/local/share/doc/framewalk /usr/src/linux-source-6.12'

echo "== the commands, from the package"
cp "$builder"/home/user/framewalk/build/framewalk_*.deb "$installed/tmp"
inside "$installed" user '
	sudo apt-get update -qq
	sudo DEBIAN_FRONTEND=noninteractive apt-get install -qq \
		--no-install-recommends /tmp/framewalk_*.deb >/dev/null
	sh /tmp/readme.sh /usr/share/doc/framewalk /usr/src/linux-source-6.12'
