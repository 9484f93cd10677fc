# $(BUILD)/ISA/system-calls: "NUMBER NAME" for each of Linux's, so that the host
# command can name those that a task was refused. Debian 12's headers are older than
# riscv_hwprobe, which Debian 13's C library calls.

NEWER_CALLS_riscv64 := 258 riscv_hwprobe

$(BUILD)/%/system-calls: lib/linux/linux.mk
	@mkdir -p $(@D)
	$(Q)$(CROSS_$*)gcc -dM -E -include asm/unistd.h - </dev/null | \
		sed -n 's/^#define __NR_\([a-z0-9_]*\) .*/__NR_\1 \1/p' | sort | \
		$(CROSS_$*)gcc -E -P -include asm/unistd.h - | \
		grep -E '^[0-9]+ ' >$@
	$(Q)echo '$(NEWER_CALLS_$*)' >>$@

all: $(ARCHES:%=$(BUILD)/%/system-calls)
