# $(BUILD)/ISA/firmware.elf: the supervisor, one file for every mode.
#
# It is linked from firmware.o, firmware.ld and libfwalk.a beside it. The host
# command links those again to add a walker, or to make an image.

FIRMWARE_DIRECTORIES := boot arch drivers $(filter-out lib/fwalk lib/log \
	lib/user,$(patsubst %/,%,$(wildcard lib/*/)))

# Where each platform's loader expects it.
FIRMWARE_BASE_riscv64 := 0x80200000
FIRMWARE_BASE_s390x := 0x10000

# The supervisor's own stack can be walked by links and by tables.
FIRMWARE_FRAMES_riscv64 := -fasynchronous-unwind-tables -fno-omit-frame-pointer
FIRMWARE_FRAMES_s390x := -fasynchronous-unwind-tables -mbackchain

# These run at every sample, and their frame records would cost it 8 instructions.
$(addprefix $(BUILD)/riscv64/firmware/drivers/,source.c.o riscv64/timer.c.o): \
	FIRMWARE_FILE_CFLAGS := -fomit-frame-pointer

firmware_sources = lib/log/log_writer.c lib/log/bundle.c lib/log/bundle_answer.c $(sort $(wildcard \
	$(FIRMWARE_DIRECTORIES:%=%/*.[cS]) \
	$(FIRMWARE_DIRECTORIES:%=%/$(1)/*.[cS])))
firmware_objects = $(patsubst %,$(BUILD)/$(1)/firmware/%.o, \
	$(call firmware_sources,$(1)))
firmware_includes = -I. -Iarch/$(1) -Ilib/isa/$(1)
firmware_link = $(CROSS_$(1))ld -static -z noexecstack -z max-page-size=4096 \
	--gc-sections -T $(BUILD)/$(1)/firmware.ld -o $@ \
	$(filter %.o,$^) $(filter %.a,$^)

define firmware
$(BUILD)/$(1)/firmware/%.o: % boot/boot.mk tools/toolchain.mk
	$$(call say,CC)
	@mkdir -p $$(@D)
	$$(Q)$(CROSS_$(1))gcc $$(COMMON_CFLAGS) $(FREESTANDING) \
		$(SUPERVISOR_ISA_$(1)) $(FIRMWARE_FRAMES_$(1)) $$(FIRMWARE_FILE_CFLAGS) \
		$(call firmware_includes,$(1)) -c $$< -o $$@

$(BUILD)/$(1)/firmware.ld: linker/firmware.ld boot/boot.mk
	@mkdir -p $$(@D)
	$$(Q)sed 's/USUAL_BASE/$(FIRMWARE_BASE_$(1))/' $$< >$$@

$(BUILD)/$(1)/firmware.o: $(call firmware_objects,$(1))
	$$(call say,LD)
	$$(Q)$(CROSS_$(1))ld -r -z noexecstack -o $$@ $$^

# Whatever needs the library is linked with the script.
$(BUILD)/$(1)/libfwalk.a: | $(BUILD)/$(1)/firmware.ld

$(BUILD)/$(1)/firmware.elf: $(BUILD)/$(1)/firmware.o \
		$(BUILD)/$(1)/libfwalk.a $(BUILD)/$(1)/firmware.ld
	$$(call say,LD)
	$$(Q)$$(call firmware_link,$(1))

all: $(BUILD)/$(1)/firmware.elf
-include $(patsubst %.o,%.d,$(call firmware_objects,$(1)))
endef

$(foreach arch,$(ARCHES),$(eval $(call firmware,$(arch))))
