# Host programs that feed libfwalk, under the sanitizers, whatever a system test
# gives them. Each C file here becomes $(UNIT)/ISA/NAME.

UNIT ?= $(BUILD)/unit
FEEDER_NAMES := $(basename $(notdir $(wildcard tests/fuzz/*.c)))
FEEDERS := $(foreach arch,$(ARCHES),$(FEEDER_NAMES:%=$(UNIT)/$(arch)/%))

# $(call feeders,ISA)
define feeders
$(UNIT)/$(1)/fuzz/%.o: tests/fuzz/%.c
	$$(call say,CC)
	@mkdir -p $$(@D)
	$$(Q)gcc $$(COMMON_CFLAGS) $$(UNIT_CFLAGS) -Itests/fuzz/common \
		$(call fwalk_includes,$(1)) -c $$< -o $$@

$(FEEDER_NAMES:%=$(UNIT)/$(1)/%): $(UNIT)/$(1)/%: $(UNIT)/$(1)/fuzz/%.o \
		$(patsubst tests/%.c,$(UNIT)/$(1)/%.o,$(wildcard tests/fuzz/common/*.c)) \
		$(UNIT)/$(1)/libfwalk.a
	$$(call say,LD)
	$$(Q)gcc $$(UNIT_CFLAGS) $$^ -o $$@

-include $(wildcard $(UNIT)/$(1)/fuzz/*.d $(UNIT)/$(1)/fuzz/*/*.d)
endef

$(foreach arch,$(ARCHES),$(eval $(call feeders,$(arch))))

unit-programs: $(FEEDERS)
