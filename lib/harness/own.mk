# What the host command needs to build a user's walker, or a Linux tree's:
#   $(BUILD)/ISA/walker.flags   the compiler's flags
#   $(BUILD)/ISA/libwalker.a    the entry point, and a few C library functions
#   $(BUILD)/share/walker/      fwalk.h, a linker script, and the shim for Linux

# The supervisor has one thread, and no thread pointer.
WALKER_CFLAGS := -O2 -g -Wall \
	-fno-strict-aliasing -fno-delete-null-pointer-checks $(FREESTANDING) \
	-D__thread= -D_Thread_local=
WALKER_SOURCES := $(wildcard lib/harness/own/*.c)
WALKER_SHIM := $(wildcard lib/harness/linux/*.[ch] lib/harness/linux/*/*.h \
	lib/harness/linux/*/asm/*.h)

$(BUILD)/share/walker/fwalk.h: lib/fwalk/fwalk.h
	$(Q)install -D -m 644 $< $@

$(BUILD)/share/walker/linux/%: lib/harness/linux/%
	$(Q)install -D -m 644 $< $@

$(BUILD)/share/walker/walker.ld: linker/walker.ld
	$(Q)install -D -m 644 $< $@

# C++'s headers include glibc's, which want this one for riscv64's soft-float ABI.
$(BUILD)/share/walker/gnu/stubs-lp64.h:
	$(Q)install -D -m 644 /dev/null $@

all: $(addprefix $(BUILD)/share/walker/,fwalk.h walker.ld gnu/stubs-lp64.h) \
	$(WALKER_SHIM:lib/harness/%=$(BUILD)/share/walker/%)

define own_walkers
$(BUILD)/$(1)/walker.flags: lib/harness/own.mk boot/boot.mk tools/toolchain.mk
	@mkdir -p $$(@D)
	$$(Q)echo $(WALKER_CFLAGS) $(SUPERVISOR_ISA_$(1)) \
		$$(FIRMWARE_FRAMES_$(1)) >$$@

# A walker may bring a memcpy of its own, and still use our memset.
$(BUILD)/$(1)/firmware/weak_bytes.o: $(BUILD)/$(1)/firmware/lib/base/bytes.c.o
	$$(Q)$(CROSS_$(1))objcopy --weaken $$< $$@

$(BUILD)/$(1)/libwalker.a: $(WALKER_SOURCES:%=$(BUILD)/$(1)/firmware/%.o) \
		$(BUILD)/$(1)/firmware/weak_bytes.o
	$$(call say,AR)
	$$(Q)rm -f $$@ && $(CROSS_$(1))ar qcsD $$@ $$^

all: $(BUILD)/$(1)/walker.flags $(BUILD)/$(1)/libwalker.a
-include $(WALKER_SOURCES:%=$(BUILD)/$(1)/firmware/%.d)
endef

$(foreach arch,$(ARCHES),$(eval $(call own_walkers,$(arch))))
