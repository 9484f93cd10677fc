# What each goal needs from the distribution, as PROBE=PACKAGE. packages.sh
# describes the probes. A|B is whichever of two packages this release has:
# Debian 13 split qemu-system-misc.

# Debian's Python packages belong to Debian's interpreter, which need not be
# the first python3 on PATH.
PYTHON ?= /usr/bin/python3
export PYTHON

NEEDS_build := gcc=gcc xz=xz-utils header:stdio.h=libc6-dev \
	$(foreach arch,$(ARCHES),$(CROSS_$(arch))gcc=gcc-$(arch)-linux-gnu \
		$(CROSS_$(arch))objdump=binutils-$(arch)-linux-gnu) \
	$(or $(NEWLIB_SOURCE),$(NEWLIB_PATTERN))=newlib-source \
	header:gelf.h=libelf-dev header:elfutils/libdw.h=libdw-dev \
	header:jansson.h=libjansson-dev header:zstd.h=libzstd-dev

NEEDS_run := $(NEEDS_build) \
	$(foreach arch,$(ARCHES),/usr/$(arch)-linux-gnu/lib/libc.a=libc6-dev-$(arch)-cross) \
	qemu-system-riscv64=qemu-system-riscv|qemu-system-misc \
	qemu-system-s390x=qemu-system-s390x|qemu-system-misc

# pytest imports every file of tests, so it needs the slow ones' modules too.
NEEDS_test := $(NEEDS_run) header:cmocka.h=libcmocka-dev \
	python:pytest=python3-pytest python:xdist=python3-pytest-xdist \
	$(foreach arch,$(ARCHES),$(arch)-linux-gnu-g++=g++-$(arch)-linux-gnu) \
	qemu-riscv64=qemu-user qemu-s390x=qemu-user clang-19=clang-19 \
	hercules=hercules /usr/lib/riscv64-linux-gnu/opensbi=opensbi \
	zstd=zstd gdb-multiarch=gdb-multiarch perf=linux-perf \
	python:selenium=python3-selenium script=bsdutils prove=perl \
	/usr/share/perl5/Devel/NYTProf/flamegraph.pl=libdevel-nytprof-perl

NEEDS_coverage := $(NEEDS_test) gcovr=gcovr

NEEDS_fuzz := $(NEEDS_test) clang-22=clang-22 ld.lld-22=lld-22 \
	cmark-gfm=cmark-gfm \
	/usr/share/duktape/duktape.c=duktape-dev header:stb/stb_image.h=libstb-dev \
	csmith=csmith header:csmith/csmith.h=libcsmith-dev \
	/usr/lib/llvm-19/lib/clang/19/lib/linux/libclang_rt.fuzzer-*.a=libclang-rt-19-dev

NEEDS_frame-pointers := $(NEEDS_run) header:stb/stb_image.h=libstb-dev

NEEDS_lessons := $(NEEDS_run) cmark-gfm=cmark-gfm \
	$(foreach arch,$(ARCHES),$(arch)-linux-gnu-g++=g++-$(arch)-linux-gnu)

NEEDS_deb := $(NEEDS_build) dpkg-shlibdeps=dpkg-dev

NEEDS_test-debian12 := /usr/sbin/debootstrap=debootstrap unshare=util-linux \
	/usr/src/linux-source-6.12.tar.xz=linux-source-6.12
NEEDS_test-debian13 := $(NEEDS_test-debian12)

NEEDS_test-qemu10 := $(NEEDS_fuzz) mmdebstrap=mmdebstrap

NEEDS_test-mutants := $(NEEDS_run) mmdebstrap=mmdebstrap dpkg-source=dpkg-dev \
	fdtput=device-tree-compiler python3=python3

NEEDS_test-distro := $(NEEDS_test) mmdebstrap=mmdebstrap

NEEDS_scoreboard := $(NEEDS_test-distro)
NEEDS_test-sid := $(NEEDS_test)


NEEDS_test-full := $(NEEDS_fuzz) $(NEEDS_deb) $(NEEDS_lessons) \
	ld.lld-19=lld-19 git=git go=golang-go \
	man=man-db chromium=chromium \
	chromedriver=chromium-driver \
	/usr/src/linux-source-6.12.tar.xz=linux-source-6.12 \
	/usr/src/linux-source-6.1.tar.xz=linux-source-6.1 \
	/usr/lib/u-boot/qemu-riscv64_smode=u-boot-qemu \
	fdtput=device-tree-compiler dwz=dwz

NEEDS_lint := $(NEEDS_build) clang-format=clang-format clang-tidy=clang-tidy \
	/usr/riscv64-linux-gnu/lib/libc.a=libc6-dev-riscv64-cross \
	python:flake8=flake8 python:mypy=mypy shellcheck=shellcheck \
	eslint=eslint tsc=node-typescript \
	header:cmocka.h=libcmocka-dev /usr/share/duktape/duktape.c=duktape-dev \
	header:stb/stb_image.h=libstb-dev

packages = sh tools/packages.sh $(1) $(foreach need,$(NEEDS_$(2)),'$(need)')

# These goals install what they lack, and then start a second make, because
# the first has read its wildcards already. That one uses every core.
INSTALLING_GOALS := run test test-full test-debian12 test-debian13 lint deb fuzz coverage \
	lessons frame-pointers test-qemu10 test-mutants test-distro test-sid
PARALLEL_MAKE_FLAGS = --no-print-directory \
	$(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

.PHONY: $(INSTALLING_GOALS) $(INSTALLING_GOALS:%=packages-%)
$(INSTALLING_GOALS): %: packages-%
$(INSTALLING_GOALS:%=packages-%): packages-%:
	@$(call packages,install,$*)

# Two of them at once would build the same files.
ifneq ($(filter $(INSTALLING_GOALS),$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

# Plain make installs nothing, but says what is missing before it starts.
ifeq ($(filter-out all install,$(MAKECMDGOALS)),)
MISSING := $(shell $(call packages,list,build))
$(if $(MISSING),$(error Cannot build without $(MISSING). \
	`make run` installs what is missing))
endif
