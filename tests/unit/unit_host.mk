# Unit tests of the host command: tests/unit/host/test_*.c. The files under test
# are built again with the sanitizers; the rest are the command's own objects.

UNIT_HOST := $(UNIT)/host
UNIT_HOST_TESTS := $(patsubst tests/unit/host/%.c,$(UNIT_HOST)/%, \
	$(wildcard tests/unit/host/test_*.c))
UNIT_HOST_TESTED := $(addprefix tools/framewalk/, \
	base/fields base/option_values base/options base/phrase base/suggest \
	base/text walker/slice machine/replay/boots machine/replay/capture \
	machine/replay/mend commands/bringup/bringup_reader \
	commands/verify/baseline commands/verify/baseline_names program/demangle \
	program/object program/object_names program/plt program/unnamed \
	commands/record/symtab)
UNIT_HOST_OBJECTS := $(UNIT_HOST_TESTED:%=$(UNIT_HOST)/%.o) \
	$(UNIT_HOST)/tests/unit/host/support.o \
	$(filter-out %/framewalk/main.o $(UNIT_HOST_TESTED:%=$(BUILD)/host/%.o), \
	$(FRAMEWALK_OBJECTS))

$(UNIT_HOST)/%.o: %.c tests/unit/unit_host.mk
	$(call say,CC)
	@mkdir -p $(@D)
	$(Q)gcc $(COMMON_CFLAGS) $(UNIT_CFLAGS) $(FRAMEWALK_CFLAGS) -O0 \
		-Wno-unused-parameter -c $< -o $@

$(UNIT_HOST_TESTS): $(UNIT_HOST)/%: $(UNIT_HOST)/tests/unit/host/%.o \
		$(UNIT_HOST_OBJECTS)
	$(call say,LD)
	$(Q)$(host_link) $(UNIT_CFLAGS) $(UNIT_LIBS)

UNIT_TESTS += $(UNIT_HOST_TESTS)
-include $(UNIT_HOST_TESTED:%=$(UNIT_HOST)/%.d) \
	$(wildcard $(UNIT_HOST)/tests/unit/host/*.d)
