# make frame-pointers: the table of docs/frame-pointers.md. PROGRAMS names other
# sources, one for each program, and PROGRAM_CFLAGS their flags.

PLAIN_LIBC := $(BUILD)/plain-libc
PROGRAMS := docs/frame-pointers/png.c docs/frame-pointers/records.c
PROGRAM_CFLAGS := -I/usr/include/stb

frame-pointers:
	@$(MAKE) $(PARALLEL_MAKE_FLAGS) all >&2
	@$(MAKE) $(PARALLEL_MAKE_FLAGS) libc BUILD=$(PLAIN_LIBC) \
		LIBC_CFLAGS_riscv64=-fomit-frame-pointer \
		LIBC_CFLAGS_s390x=-mno-backchain >&2
	@sh docs/frame-pointers/measure.sh $(FRAMEWALK) $(PLAIN_LIBC) \
		'$(PROGRAM_CFLAGS)' $(PROGRAMS)
