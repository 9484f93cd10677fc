#!/bin/sh
# Usage: packages.sh list|install PROBE=PACKAGE...
#
# `list` prints what is missing. `install` installs it with apt-get, or only
# shows the command if NO_INSTALL is set. A probe is one of:
#
#   name          a program on PATH
#   path/name     a file, perhaps with wildcards
#   header:NAME   a header of the host's
#   python:NAME   a module of $PYTHON
#
# What is there counts, whoever installed it.
set -eu

is_present() {
	case $1 in
	header:*)
		[ -e "/usr/include/${1#*:}" ] ||
			echo "#include <${1#*:}>" | gcc -E - >/dev/null 2>&1
		;;
	python:*) "${PYTHON:-python3}" -c "import ${1#*:}" 2>/dev/null ;;
	*/*)
		# shellcheck disable=SC2086 # it may have wildcards
		set -- $1
		[ -e "$1" ]
		;;
	*) command -v "$1" >/dev/null ;;
	esac
}

# Sets $missing, for people to read, and $wanted, a list of packages.
find_missing() {
	missing=
	wanted=
	for need; do
		probe=${need%=*}
		package=${need##*=}
		is_present "$probe" && continue
		case $package in
		*'|'*) names="${package%|*} or ${package#*|}" ;;
		*) names=$package ;;
		esac
		missing="$missing${missing:+, }${probe#*:} ($names)"
		wanted="$wanted $package"
	done
}

is_available() {
	LC_ALL=C apt-cache policy "$1" 2>/dev/null | grep -q 'Candidate: [^(]'
}

# Sets $chosen. Fails if apt does not know one of the packages.
choose() {
	chosen=
	known=true
	for package in $wanted; do
		if is_available "${package%%|*}"; then
			package=${package%%|*}
		else
			package=${package##*|}
			is_available "$package" || known=false
		fi
		case "$chosen " in
		*" $package "*) ;;
		*) chosen="$chosen $package" ;;
		esac
	done
	$known
}

fail() {
	echo "$*" >&2
	exit 1
}

# Shows the command, and runs it unless NO_INSTALL is set.
apt_get() {
	echo "${sudo:+sudo }apt-get $*"
	$dry || $sudo env DEBIAN_FRONTEND=noninteractive apt-get "$@"
}

# One unreachable repository fails the update, but may not matter to us.
update() {
	apt_get update || true
	updated=true
	choose || true
}

install() {
	# shellcheck disable=SC2086 # each word is a package
	apt_get install -y --no-install-recommends $chosen
}

action=$1
shift
find_missing "$@"
if [ "$action" = list ]; then
	echo "$missing"
	exit
fi
[ -n "$missing" ] || exit 0

echo "Missing: $missing"
command -v apt-get >/dev/null ||
	fail "There is no apt-get here. Install these with your system's package manager."
case ${NO_INSTALL:-0} in
0) dry=false ;;
*) dry=true ;;
esac
sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
$dry || [ -z "$sudo" ] || command -v sudo >/dev/null ||
	fail "Installing them needs root, and there is no sudo."

updated=false
choose || update
# A failure may mean that apt's lists are stale.
install || { ! $updated && update && install; } ||
	fail "apt-get could not install them."
$dry && fail "NO_INSTALL is set, so nothing was installed."

find_missing "$@"
[ -z "$missing" ] || fail "Still missing: $missing"
