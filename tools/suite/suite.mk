# $(BUILD)/ISA/suite.elf: the frame shapes, in one task so that one boot runs
# them all. Its sources are copied to $(BUILD)/share/suite, for the reports.
#
# A shape is hard/SHAPE.c, unless it names its sources here.

SUITE_SHAPES := calls unoptimized without_links leaf stale_link dead_save_area \
	shrink_wrap saved_registers dynamic_frames stack_probes false_returns \
	mixed_build no_cfi long_jump vdso_clock coroutines own_switch signals
SUITE_SHAPES_riscv64 := millicode
SUITE_SHAPES_s390x := parked_registers packed_stack

suite_sources_calls = calls.c
suite_sources_unoptimized = hard/dynamic_frames.c
suite_sources_without_links = hard/dynamic_frames.c
suite_sources_no_cfi = hard/no_cfi.c hard/no_cfi_$(1).S
suite_sources_own_switch = hard/own_switch.c hard/own_switch_$(1).S
suite_sources_millicode = hard/saved_registers.c
suite_sources_packed_stack = hard/dead_save_area.c

SUITE_UNLINKED_riscv64 := -fomit-frame-pointer
SUITE_UNLINKED_s390x := -mno-backchain

suite_flags_unoptimized = -O0
suite_flags_without_links = $(SUITE_UNLINKED_$(1))
suite_flags_mixed_build = $(SUITE_UNLINKED_$(1))
suite_flags_stack_probes = -fstack-clash-protection
suite_flags_millicode = -Os -msave-restore -fomit-frame-pointer
suite_flags_packed_stack = -mpacked-stack -msoft-float

suite_shapes = $(SUITE_SHAPES) $(SUITE_SHAPES_$(1))
suite_sources = $(or $(call suite_sources_$(2),$(1)),hard/$(2).c)
suite_compile = $(CROSS_$(1))gcc -O2 -g $(call user_cflags,$(1)) \
	-idirafter $(call user_sysroot,$(1))/include \
	-ffile-prefix-map="$(CURDIR)"=. -ffile-prefix-map=tools/suite=share/suite

$(BUILD)/share/suite/%: tools/suite/%
	$(Q)install -D -m 644 $< $@

all: $(BUILD)/share/suite/suite.c $(BUILD)/share/suite/shape.h

# $(call suite_shape,ISA,SHAPE,SOURCES)
define suite_shape
$(BUILD)/$(1)/suite/$(2).o: $(3:%=tools/suite/%) tools/suite/shape.h \
		tools/suite/suite.mk $(call user_sysroot,$(1))/include/newlib.h
	$$(call say,CC)
	@mkdir -p $$(@D)
	$$(Q)$(call suite_compile,$(1)) $(call suite_flags_$(2),$(1)) \
		-r -nostdlib -Wl,-z,noexecstack $(3:%=tools/suite/%) -o $$@
	$$(Q)$(CROSS_$(1))nm --defined-only --format=just-symbols $$@ | \
		sed -n 's/^[A-Za-z_].*/& $(2).&/p' | sort -u >$$@.names
	$$(Q)$(CROSS_$(1))objcopy --redefine-syms=$$@.names $$@

all: $(3:%=$(BUILD)/share/suite/%)
endef

define suite
$(BUILD)/$(1)/suite/suite.o: tools/suite/suite.c tools/suite/suite.mk \
		$(call user_sysroot,$(1))/include/newlib.h
	$$(call say,CC)
	@mkdir -p $$(@D)
	$$(Q)$(call suite_compile,$(1)) -c $$< -o $$@ \
		'-DSHAPES(each)=$(patsubst %,each(%),$(call suite_shapes,$(1)))'

$(BUILD)/$(1)/suite.elf: \
		$(patsubst %,$(BUILD)/$(1)/suite/%.o,suite $(call suite_shapes,$(1))) \
		$(SYSROOT_$(1)) | $(FRAMEWALK)
	$$(call say,LD)
	$$(Q)$(FRAMEWALK) build --arch $(1) -o $$@ \
		$$(filter $(BUILD)/$(1)/suite/%,$$^)

# What the command needs to build it with another compiler or other flags.
$(BUILD)/$(1)/suite.shapes: tools/suite/suite.mk
	@mkdir -p $$(@D)
	$$(Q)printf '%s\n' $(foreach shape,$(call suite_shapes,$(1)),'$(shape) \
		$(call suite_sources,$(1),$(shape)) $(call suite_flags_$(shape),$(1))') >$$@

all: $(BUILD)/$(1)/suite.elf $(BUILD)/$(1)/suite.shapes
endef

$(foreach arch,$(ARCHES),$(eval $(call suite,$(arch))) \
	$(foreach shape,$(call suite_shapes,$(arch)),$(eval $(call \
	suite_shape,$(arch),$(shape),$(call suite_sources,$(arch),$(shape))))))
