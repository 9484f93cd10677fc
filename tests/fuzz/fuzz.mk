# Host programs that feed libfwalk, under the sanitizers, whatever a system test
# gives them: $(BUILD)/unit/ISA/mutate and $(BUILD)/unit/ISA/decode.

FUZZ_NAMES := $(basename $(notdir $(wildcard tests/fuzz/*.c)))

# $(call fuzz_programs,ISA)
define fuzz_programs
$(FUZZ_NAMES:%=$(BUILD)/unit/$(1)/%): $(BUILD)/unit/$(1)/%: tests/fuzz/%.c \
		$(BUILD)/unit/$(1)/libfwalk.a
	$$(call say,CC)
	$$(Q)gcc $$(COMMON_CFLAGS) $$(UNIT_CFLAGS) $(call fwalk_includes,$(1)) \
		$$< $(BUILD)/unit/$(1)/libfwalk.a -o $$@

unit-programs: $(FUZZ_NAMES:%=$(BUILD)/unit/$(1)/%)
endef

$(foreach arch,$(ARCHES),$(eval $(call fuzz_programs,$(arch))))
