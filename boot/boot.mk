# $(BUILD)/ISA/firmware.elf: the supervisor, one file for every mode.

FIRMWARE_DIRECTORIES := boot arch drivers lib/base lib/task lib/walk \
	lib/verify lib/sample

# Where each platform's loader expects it.
FIRMWARE_BASE_riscv64 := 0x80200000
FIRMWARE_BASE_s390x := 0x10000

firmware_sources = lib/log/log_writer.c lib/log/bundle.c $(sort $(wildcard \
	$(FIRMWARE_DIRECTORIES:%=%/*.c) $(FIRMWARE_DIRECTORIES:%=%/$(1)/*.[cS])))
firmware_objects = $(patsubst %,$(BUILD)/$(1)/firmware/%.o, \
	$(call firmware_sources,$(1)))
firmware_includes = -I. -Iarch/$(1)
firmware_link = $(CROSS_$(1))ld -static -z noexecstack -z max-page-size=4096 \
	--gc-sections --defsym=firmware_base=$(FIRMWARE_BASE_$(1)) \
	-T linker/firmware.ld -o $@ $(filter %.o,$^) $(filter %.a,$^)

define firmware
$(BUILD)/$(1)/firmware/%.o: % boot/boot.mk tools/toolchain.mk
	$$(call say,CC)
	@mkdir -p $$(@D)
	$$(Q)$(CROSS_$(1))gcc $$(COMMON_CFLAGS) $(FREESTANDING) \
		$(SUPERVISOR_ISA_$(1)) $(call firmware_includes,$(1)) \
		-c $$< -o $$@

$(BUILD)/$(1)/firmware.elf: $(call firmware_objects,$(1)) \
		$(BUILD)/$(1)/libfwalk.a linker/firmware.ld
	$$(call say,LD)
	$$(Q)$$(call firmware_link,$(1))

all: $(BUILD)/$(1)/firmware.elf
-include $(patsubst %.o,%.d,$(call firmware_objects,$(1)))
endef

$(foreach arch,$(ARCHES),$(eval $(call firmware,$(arch))))
