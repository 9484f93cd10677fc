# make install, make uninstall and make deb. docs/installing.md has the layout.

PREFIX ?= /usr/local
DESTDIR ?=

# What the command needs at run time, as paths below $(BUILD).
RUN_TIME_FILES := bin/framewalk share \
	$(foreach arch,$(ARCHES),$(addprefix $(arch)/, \
	walker.flags libwalker.a libdirect.a direct.ld libgcc.elf \
	libprobed.a suite.elf suite.shapes \
	firmware.elf firmware.o firmware.ld vdso.elf system-calls libfwalk.a \
	task/libfwalk.a sysroot bench/small.elf bench/large.elf))

# The man page and the completions are printed from the command's own tables.
MANUAL := $(BUILD)/host/print-manual
MANUAL_SOURCES := $(wildcard tools/install/*.c)
MANUAL_OBJECTS := $(MANUAL_SOURCES:%.c=$(BUILD)/host/%.o)

$(MANUAL): $(MANUAL_OBJECTS) \
		$(filter-out %/framewalk/main.o,$(FRAMEWALK_OBJECTS))
	$(call say,LD)
	$(Q)$(host_link)

$(BUILD)/manual/framewalk.1: $(MANUAL)
	$(call say,GEN)
	$(Q)mkdir -p $(@D) && $(MANUAL) man >$@

$(BUILD)/manual/framewalk.bash: tools/install/complete.bash $(MANUAL)
	$(call say,GEN)
	$(Q)mkdir -p $(@D) && { cat $< && $(MANUAL) bash; } >$@

all: $(BUILD)/manual/framewalk.1 $(BUILD)/manual/framewalk.bash

-include $(MANUAL_OBJECTS:.o=.d)

# The scripts get these from the environment, where any character is safe.
.PHONY: install uninstall deb-file
install uninstall: export FRAMEWALK_ROOT = $(DESTDIR)$(PREFIX)
deb-file: export DEB_MAINTAINER ?= framewalk developers <root@localhost>

install: all
	$(Q)sh tools/install/install.sh install $(BUILD) $(RUN_TIME_FILES)

uninstall:
	$(Q)sh tools/install/install.sh uninstall

deb:
	@$(MAKE) $(PARALLEL_MAKE_FLAGS) deb-file

deb-file: all
	$(Q)sh tools/install/deb.sh $(VERSION) $(BUILD) $(RUN_TIME_FILES)
