# A second copy of libfwalk's walkers that announces its loads: see probe.h.
# Only the walkers stay global in it, as probed_fwalk_frame and so on.

PROBE_CFLAGS := -fsanitize=kernel-address \
	--param=asan-instrumentation-with-call-threshold=0 \
	--param=asan-instrument-writes=0 --param=asan-stack=0 \
	--param=asan-globals=0
PROBED_WALKERS := linux_2019 linux_2023 linux_2024 frame exact exact_extras \
	sframe_walk

probed_objects = $(patsubst lib/fwalk/%.c,$(BUILD)/$(1)/probed/%.o, \
	$(filter-out %/effect.c %/elf.c %/names.c,$(sort $(wildcard lib/fwalk/*.c))) \
	lib/fwalk/$(1)/frame.c lib/fwalk/$(1)/linux.c \
	$(wildcard lib/fwalk/$(1)/sframe_walk.c))

define probed
$(BUILD)/$(1)/probed/%.o: lib/fwalk/%.c lib/explain/explain.mk tools/toolchain.mk
	$$(call say,CC)
	@mkdir -p $$(@D)
	$$(Q)$(CROSS_$(1))gcc $$(COMMON_CFLAGS) $(FWALK_CFLAGS) $(PROBE_CFLAGS) \
		$(SUPERVISOR_ISA_$(1)) $(call fwalk_includes,$(1)) -c $$< -o $$@

$(BUILD)/$(1)/probed.o: $(call probed_objects,$(1))
	$$(call say,LD)
	$$(Q)$(CROSS_$(1))ld -r -z noexecstack -o $$@ $$^
	$$(Q)$(CROSS_$(1))objcopy $(foreach name,$(PROBED_WALKERS), \
		--redefine-sym fwalk_$(name)=probed_fwalk_$(name) \
		--keep-global-symbol probed_fwalk_$(name)) $$@

# A user's walker takes what it calls from here, before libfwalk.a.
$(BUILD)/$(1)/libprobed.a: $(call probed_objects,$(1))
	$$(call say,AR)
	$$(Q)rm -f $$@ && $(CROSS_$(1))ar qcsD $$@ $$^

all: $(BUILD)/$(1)/libprobed.a
$(BUILD)/$(1)/firmware.o: $(BUILD)/$(1)/probed.o
-include $(patsubst %.o,%.d,$(call probed_objects,$(1)))
endef

$(foreach arch,$(ARCHES),$(eval $(call probed,$(arch))))

# The command compiles a user's walker with the same flags.
$(BUILD)/host/tools/framewalk/commands/explain/explain.o: lib/explain/explain.mk
