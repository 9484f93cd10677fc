# What a direct walker is linked with, and the built-in one:
#   $(BUILD)/ISA/libdirect.a, direct.ld   its entry point, and its layout
#   $(BUILD)/ISA/libgcc.elf               the firmware holds a copy with no symbols
#   $(BUILD)/share/walker/embed.S         puts such a program into the firmware

DIRECT_SOURCES := lib/intask/direct/entry.c lib/elf/elf.c

$(BUILD)/share/walker/embed.S: lib/intask/embed.S
	$(Q)install -D -m 644 $< $@

all: $(BUILD)/share/walker/embed.S

define direct_walkers
$(BUILD)/$(1)/direct.ld: linker/direct.ld lib/intask/area.h
	@mkdir -p $$(@D)
	$$(Q)$(CROSS_$(1))gcc -E -P -x assembler-with-cpp -I. $$< -o $$@

$(BUILD)/$(1)/libdirect.a: $(DIRECT_SOURCES:%=$(BUILD)/$(1)/firmware/%.o)
	$$(call say,AR)
	$$(Q)rm -f $$@ && $(CROSS_$(1))ar qcsD $$@ $$^

# libgcc has the hard-float ABI and ours has not, but no call between them passes a float.
$(BUILD)/$(1)/libgcc.elf: $(BUILD)/$(1)/firmware/lib/intask/direct/libgcc.c.o \
		$(addprefix $(BUILD)/$(1)/,libdirect.a libwalker.a libfwalk.a direct.ld)
	$$(call say,LD)
	$$(Q)$(CROSS_$(1))ld -static -z noexecstack -z max-page-size=4096 \
		--gc-sections --eh-frame-hdr --no-warn-mismatch \
		-T $$(filter %.ld,$$^) -o $$@ $$< --start-group $$(filter %.a,$$^) \
		"$$$$($(CROSS_$(1))gcc -print-file-name=libgcc_eh.a)" --end-group

$(BUILD)/$(1)/libgcc.image: $(BUILD)/$(1)/libgcc.elf
	$$(Q)$(CROSS_$(1))objcopy --strip-all $$< $$@

$(BUILD)/$(1)/firmware/lib/intask/embed.S.o: $(BUILD)/$(1)/libgcc.image
$(BUILD)/$(1)/firmware/lib/intask/embed.S.o: private FIRMWARE_FILE_CFLAGS := \
	-DNAME='"libgcc"' -DFILE='"libgcc.image"' -Wa,-I$(BUILD)/$(1)

-include $(wildcard $(BUILD)/$(1)/firmware/lib/intask/direct/*.d)
endef

$(foreach arch,$(ARCHES),$(eval $(call direct_walkers,$(arch))))
