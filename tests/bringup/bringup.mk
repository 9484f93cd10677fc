# $(BUILD)/ISA/faulty.elf: the firmware, on hardware that fault=NAME breaks.
# Each __wrap_ function of the sources here stands in for the one that it names.

faulty_sources = tests/bringup/faults.c $(wildcard tests/bringup/$(1)/*.c)
faulty_objects = $(patsubst %,$(BUILD)/$(1)/firmware/%.o, \
	$(call faulty_sources,$(1)))
faulty_wraps = $(shell sed -n 's/^WRAP(\([a-z_]*\)).*/--wrap=\1/p' \
	$(call faulty_sources,$(1)))

define faulty
$(BUILD)/$(1)/faulty.elf: $(call firmware_objects,$(1)) \
		$(call faulty_objects,$(1)) $(BUILD)/$(1)/libfwalk.a \
		$(BUILD)/$(1)/firmware.ld
	$$(call say,LD)
	$$(Q)$$(call firmware_link,$(1)) $$(call faulty_wraps,$(1))

unit-programs: $(BUILD)/$(1)/faulty.elf
-include $(patsubst %.o,%.d,$(call faulty_objects,$(1)))
endef

$(foreach arch,$(ARCHES),$(eval $(call faulty,$(arch))))

# make bringup-soak: a failure ends it, and so do verdicts unlike the first run's.
SOAK_RUNS ?= 20
SOAK_FLAGS ?= --no-icount --smp 4

.PHONY: bringup-soak
bringup-soak: all
	$(Q)for run in $$(seq $(SOAK_RUNS)); do \
		$(FRAMEWALK) bringup $(SOAK_FLAGS) >$(BUILD)/soak.tap || \
			{ echo "run $$run failed: see $(BUILD)/soak.tap"; exit 1; }; \
		grep '^# done' $(BUILD)/soak.tap; \
		sed -En 's/^((not )?ok) [0-9]+ /\1 /p' $(BUILD)/soak.tap | \
			sed -E 's/ cpu[0-9]+ / /; s/(# SKIP|# TODO).*/\1/' | \
			sort >$(BUILD)/soak.$$run; \
		diff $(BUILD)/soak.1 $(BUILD)/soak.$$run || exit 1; \
	done

# make test-mutants: faults in OpenSBI's own source. MUTANTS=WORD picks some.
$(BUILD)/opensbi/fw_dynamic.bin: .EXTRA_PREREQS :=
$(BUILD)/opensbi/fw_dynamic.bin: tests/opensbi.sh
	sh $< $(@D) $(DEBIAN_MIRROR)
	@rm -rf $(BUILD)/mutants

test-mutants:
	@$(MAKE) $(PARALLEL_MAKE_FLAGS) all $(BUILD)/qemu10/qemu \
		$(BUILD)/opensbi/fw_dynamic.bin
	$(PYTHON) tests/mutants/run.py $(BUILD) $(MUTANTS)
