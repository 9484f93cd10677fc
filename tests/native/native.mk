# A program that uses both ISAs' truth, judge and libfwalk, as the host command links them.

$(BUILD)/host/replay: tests/native/replay.c $(BUILD)/host/lib/elf/elf.o $(NATIVE_OBJECTS)
	$(call say,LD)
	$(Q)$(CC) $(COMMON_CFLAGS) -Wno-unused-parameter -I. $(CFLAGS) $(LDFLAGS) \
		$(filter %.c %.o,$^) -o $@

unit-programs: $(BUILD)/host/replay
