# $(BUILD)/ISA/bad-walkers.elf: the firmware, with walkers that misbehave.

define bad_walkers
$(BUILD)/$(1)/bad-walkers.elf: $(call firmware_objects,$(1)) \
		$(BUILD)/$(1)/firmware/tests/firmware/bad_walkers.c.o \
		$(BUILD)/$(1)/libfwalk.a linker/firmware.ld
	$$(call say,LD)
	$$(Q)$$(call firmware_link,$(1))

unit-programs: $(BUILD)/$(1)/bad-walkers.elf
-include $(BUILD)/$(1)/firmware/tests/firmware/bad_walkers.c.d
endef

$(foreach arch,$(ARCHES),$(eval $(call bad_walkers,$(arch))))
