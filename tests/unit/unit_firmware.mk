# Unit tests of the firmware's portable parts: tests/unit/firmware/test_*.c.
# The name sorts after unit.mk, whose flags and list of programs it uses.

UNIT_FIRMWARE := $(UNIT)/firmware
UNIT_FIRMWARE_TESTS := $(patsubst tests/unit/firmware/%.c,$(UNIT_FIRMWARE)/%, \
	$(wildcard tests/unit/firmware/test_*.c))
UNIT_FIRMWARE_OBJECTS := $(patsubst %.c,$(UNIT_FIRMWARE)/%.o, \
	boot/options.c drivers/fdt.c lib/base/pool.c lib/base/report.c \
	lib/fwalk/names.c $(wildcard lib/log/*.c) lib/sample/skid_model.c \
	lib/elf/elf.c $(wildcard lib/truth/*.c lib/truth/riscv64/*.c) \
	lib/judge/sites.c lib/judge/verdict.c tests/unit/firmware/support.c)

$(UNIT_FIRMWARE)/%.o: %.c tests/unit/unit_firmware.mk
	$(call say,CC)
	@mkdir -p $(@D)
	$(Q)gcc $(COMMON_CFLAGS) $(UNIT_CFLAGS) -Wno-unused-parameter -I. \
		-Ilib/isa/riscv64 -c $< -o $@

$(UNIT_FIRMWARE_TESTS): $(UNIT_FIRMWARE)/%: \
		$(UNIT_FIRMWARE)/tests/unit/firmware/%.o $(UNIT_FIRMWARE_OBJECTS)
	$(call say,LD)
	$(Q)gcc $(UNIT_CFLAGS) $^ $(UNIT_LIBS) -o $@

UNIT_TESTS += $(UNIT_FIRMWARE_TESTS)
-include $(UNIT_FIRMWARE_OBJECTS:.o=.d) \
	$(wildcard $(UNIT_FIRMWARE)/tests/unit/firmware/test_*.d)
