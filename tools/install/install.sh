#!/bin/sh
# Usage: install.sh install BUILD FILE...
#        install.sh uninstall
#
# Works under the directory $FRAMEWALK_ROOT. Each FILE is a path below BUILD.
# They keep their places relative to the command, which is how it finds them.
set -eu
umask 022

# As in `make install PREFIX=~/.local`, where some shells leave the tilde.
# shellcheck disable=SC2088
case $FRAMEWALK_ROOT in
'~' | '~/'*) root=$HOME${FRAMEWALK_ROOT#?} ;;
-*) root=./$FRAMEWALK_ROOT ;;
*) root=$FRAMEWALK_ROOT ;;
esac

fail() {
	echo "$*" >&2
	exit 1
}

remove_all() {
	rm -rf "$root/lib/framewalk" "$root/share/framewalk" \
		"$root/share/doc/framewalk"
	rm -f "$root/bin/framewalk" "$root/include/fwalk.h" \
		"$root/include/fwalk_sframe.h" \
		"$root/share/man/man1/framewalk.1" \
		"$root/share/bash-completion/completions/framewalk"
}

# put SOURCE PATH: copies a file or a directory, readable by everyone.
put() {
	mkdir -p "$(dirname "$root/$2")"
	cp -RL "$1" "$root/$2"
	chmod -R u=rwX,go=rX "$root/$2"
}

install_all() {
	build=$1
	shift
	# Before anything is removed, so that an older copy survives a refusal.
	for directory in bin include lib share; do
		if ! mkdir -p "$root/$directory" || [ ! -w "$root/$directory" ]; then
			fail "Cannot write to $root/$directory. Use sudo, or another PREFIX."
		fi
	done
	remove_all
	for file; do
		put "$build/$file" "lib/framewalk/$file"
	done
	ln -s ../lib/framewalk/bin/framewalk "$root/bin/framewalk"
	put lib/fwalk/fwalk.h include/fwalk.h
	put lib/fwalk/fwalk_sframe.h include/fwalk_sframe.h
	put lib/fwalk share/framewalk/fwalk
	rm "$root/share/framewalk/fwalk/fwalk.mk"
	put "$build/manual/framewalk.1" share/man/man1/framewalk.1
	put "$build/manual/framewalk.bash" \
		share/bash-completion/completions/framewalk
	put README.md share/doc/framewalk/README.md
	put docs share/doc/framewalk/docs
	put tests/tasks/demo.c share/doc/framewalk/demo.c
	put "$build/newlib/COPYING.NEWLIB" share/doc/framewalk/COPYING.NEWLIB
	echo "Installed $root/bin/framewalk"
}

action=$1
shift
if [ "$action" = install ]; then
	install_all "$@"
elif [ -e "$root/lib/framewalk" ]; then
	remove_all
	echo "Removed framewalk from $root"
else
	echo "framewalk is not installed in $root"
fi
