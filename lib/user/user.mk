# What a task is compiled against and linked with, for each ISA:
#   $(BUILD)/ISA/sysroot/include   newlib's headers, under those of include/
#   $(BUILD)/ISA/sysroot/lib       crt0.o, libc.a, libm.a, task.ld
#
# newlib has no s390x port, and its configure script refuses the target. Its
# sources are portable, though, so they are compiled directly.
#
# `make libc BUILD=FOLDER LIBC_CFLAGS=FLAGS` builds these alone, with more flags,
# for `framewalk --libc FOLDER`. LIBC_CFLAGS_riscv64 and _s390x are for one ISA.

NEWLIB_PATTERN := /usr/src/newlib/newlib*.tar.*
NEWLIB_SOURCE ?= $(or $(NEWLIB_TARBALL), \
	$(lastword $(sort $(wildcard $(NEWLIB_PATTERN)))))
NEWLIB := $(BUILD)/newlib

# Each directory is one job, and one call of the compiler. Longest first.
NEWLIB_libc := stdio stdlib string search time posix ctype locale argz misc \
	reent signal ssp syscalls errno
NEWLIB_libm := math common complex

TASK_FRAMES_riscv64 := -fno-omit-frame-pointer
TASK_FRAMES_s390x := -mbackchain

user_sysroot = $(BUILD)/$(1)/sysroot
user_cflags = $(TASK_ISA_$(1)) $(TASK_FRAMES_$(1)) \
	-fasynchronous-unwind-tables -fno-pie -fno-stack-protector -nostdinc \
	-iwithprefix include
libc_cflags = $(call user_cflags,$(1)) $(LIBC_CFLAGS) $(LIBC_CFLAGS_$(1))
user_objects = $(patsubst lib/%,$(BUILD)/$(1)/%.o,$(filter-out %/crt0.S, \
	$(wildcard lib/user/*.c lib/user/$(1)/*.S)))
newlib_stamps = $(NEWLIB_$(2):%=$(BUILD)/$(1)/newlib/$(2)/%/compiled)

# -g1 is enough for source lines. fdlibm's error bounds assume that products
# are rounded, so they must not be fused. The -W options keep GCC 14 from
# rejecting old C.
NEWLIB_CFLAGS := -std=gnu11 -O2 -g1 -pipe -w -fno-builtin -ffp-contract=off \
	-fno-strict-aliasing -Wno-implicit-function-declaration \
	-Wno-incompatible-pointer-types -Wno-int-conversion \
	-D_COMPILING_NEWLIB -D_LIBC -DREENTRANT_SYSCALLS_PROVIDED \
	-DHAVE_RENAME -DNO_EXEC -DHAVE_MMAP=0

.PHONY: libc

$(NEWLIB)/unpacked: $(NEWLIB_SOURCE) lib/user/unpack-newlib.sh
	$(call say,TAR)
	$(Q)sh lib/user/unpack-newlib.sh $(NEWLIB_SOURCE) $(@D)
	@touch $@

# $(call user_rules,ISA,SYSROOT)
#
# newlib's <stdatomic.h> is left out: Clang would prefer it to its own, and it
# does not compile by itself.
define user_rules
$(2)/include/newlib.h: $(NEWLIB)/unpacked \
		$(wildcard lib/user/include/*.h lib/user/include/*/*.h)
	$$(call say,COPY)
	$$(Q)rm -rf $$(@D) && mkdir -p $(2)/lib && cp -R $(NEWLIB)/libc/include $(2)
	$$(Q)mv $$(@D)/machine/ieeefp.h $$(@D)/machine/newlib-ieeefp.h
	$$(Q)cp -R lib/user/include $(2)
	$$(Q)rm -f $$(@D)/stdatomic.h

# The compiler runs in the object directory, four levels below $(BUILD).
$(BUILD)/$(1)/newlib/%/compiled: $(2)/include/newlib.h
	$$(call say,CC)
	$$(Q)rm -rf $$(@D) && mkdir -p $$(@D) && cd $$(@D) && top=../../../.. && \
	$(CROSS_$(1))gcc $(NEWLIB_CFLAGS) $(call libc_cflags,$(1)) \
		-idirafter $$$$top/$(1)/sysroot/include \
		$$(if $$(filter %/posix,$$*),-D_GNU_SOURCE) \
		$$(if $$(filter %/signal,$$*),-DSIGNAL_PROVIDED) \
		-I$$$$top/newlib/$$* -I$$$$top/newlib/libm/common \
		-ffile-prefix-map=$$$$top/= -ffile-prefix-map="$$$$PWD"=. \
		-c $$$$(sed "s|^|$$$$top/newlib/$$*/|" $$$$top/newlib/$$*/sources)
	@touch $$@

$(BUILD)/$(1)/user/%.o: lib/user/% $(2)/include/newlib.h lib/user/user.mk
	$$(call say,CC)
	@mkdir -p $$(@D)
	$$(Q)$(CROSS_$(1))gcc $$(COMMON_CFLAGS) $(call libc_cflags,$(1)) \
		-idirafter $(2)/include -Ilib/user/$(1) -c $$< -o $$@

$(2)/lib/libc.a: $(call newlib_stamps,$(1),libc) $(call user_objects,$(1))
$(2)/lib/libm.a: $(call newlib_stamps,$(1),libm)
$(2)/lib/libc.a $(2)/lib/libm.a:
	$$(call say,AR)
	$$(Q)rm -f $$@ && $(CROSS_$(1))ar qcsD $$@ $$(^:%/compiled=%/*.o)

$(2)/lib/crt0.o: $(BUILD)/$(1)/user/$(1)/crt0.S.o
	$$(Q)cp $$< $$@

$(2)/lib/task.ld: linker/task.ld | $(2)/include/newlib.h
	$$(Q)cp $$< $$@

SYSROOT_$(1) := $(addprefix $(2)/lib/,libc.a libm.a crt0.o task.ld)
all libc: $$(SYSROOT_$(1))

-include $(patsubst %.o,%.d,$(call user_objects,$(1)))
endef

$(foreach arch,$(ARCHES), \
	$(eval $(call user_rules,$(arch),$(call user_sysroot,$(arch)))))
