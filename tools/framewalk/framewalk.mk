# The host command.

VERSION := 0.3.0

FRAMEWALK := $(BUILD)/bin/framewalk
FRAMEWALK_SOURCES := $(sort $(shell find tools/framewalk -name '*.c')) \
	lib/log/log_reader.c lib/log/bundle.c lib/log/bundle_answer.c lib/elf/elf.c \
	lib/cfi/entries.c lib/cfi/expression.c lib/cfi/rows.c \
	lib/bringup/pattern.c
FRAMEWALK_OBJECTS := $(FRAMEWALK_SOURCES:%.c=$(BUILD)/host/%.o) $(NATIVE_OBJECTS)
FRAMEWALK_CFLAGS := -D_GNU_SOURCE -I. -Itools/framewalk -Ilib/log -Ilib/fwalk -Itools/bench \
	-DVERSION='"$(VERSION)"' -DPROBE_CFLAGS='"$(PROBE_CFLAGS)"' \
	$(foreach arch,$(ARCHES),-DCROSS_$(arch)='"$(CROSS_$(arch))"')

host_link = $(CC) $(CFLAGS) $(LDFLAGS) $^ -ldw -lelf -ljansson -lzstd -lm \
	-l:libstdc++.so.6 -o $@

$(BUILD)/host/%.o: %.c tools/framewalk/framewalk.mk tools/toolchain.mk \
		$(BUILD)/host.settings
	$(call say,CC)
	@mkdir -p $(@D)
	$(Q)$(CC) $(COMMON_CFLAGS) $(FRAMEWALK_CFLAGS) $(CPPFLAGS) $(CFLAGS) \
		-c $< -o $@

# Tables in the user's cache are kept apart for each version of their builder.
TABLE_BUILDER := $(sort $(wildcard lib/fwalk/*.[ch] lib/fwalk/*/*.[ch])) \
	tools/framewalk/program/table.c
$(BUILD)/host/tools/framewalk/program/table_cache.o: $(TABLE_BUILDER)
FRAMEWALK_CFLAGS += \
	-DTABLE_BUILDER='"$(shell cat $(TABLE_BUILDER) | sha256sum | cut -c 1-16)"'

$(FRAMEWALK): $(FRAMEWALK_OBJECTS)
	$(call say,LD)
	@mkdir -p $(@D)
	$(Q)$(host_link)

$(BUILD)/share/gdb_walker.py: tools/framewalk/walker/host/gdb_walker.py
	$(Q)install -D -m 644 $< $@

all: $(FRAMEWALK) $(BUILD)/share/gdb_walker.py

-include $(FRAMEWALK_OBJECTS:.o=.d)
