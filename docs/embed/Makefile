# A bare-metal image that walks its own stack. It needs the framewalk command,
# and two files in the directory FWALK: fwalk.h, and the ISA's libfwalk.a.
#
#   make ARCH=riscv64 run                    from a table that is built on the host
#   make ARCH=riscv64 BASE=0x80400000 run    the same bytes, at another address
#   make ARCH=riscv64 TABLE=built run        from a table that is built at boot

ARCH ?= riscv64
TABLE ?= stored
FWALK ?= .
FRAMEWALK ?= framewalk

ISA_riscv64 := -march=rv64imac_zicsr -mabi=lp64
BASE_riscv64 := 0x80000000
MACHINE_riscv64 := -M virt -bios none -serial chardev:console \
	-device loader,cpu-num=0,file=loaded.elf

ISA_s390x := -march=z196 -msoft-float
BASE_s390x := 0x20000
MACHINE_s390x := -M s390-ccw-virtio -device sclpconsole,chardev=console \
	-kernel loaded.elf

BASE ?= $(BASE_$(ARCH))
IMAGE := $(ARCH)-$(TABLE).elf

# The table is built from the unwind tables, and needs no frame pointers.
CFLAGS := -O2 -Wall -Wextra -ffreestanding -fpie -fno-stack-protector \
	-fasynchronous-unwind-tables -fomit-frame-pointer $(ISA_$(ARCH))
LDFLAGS := -nostdlib -pie -T image.ld -Wl,--no-dynamic-linker,--build-id=none \
	-Wl,--gc-sections,--no-warn-rwx-segments
SOURCES := $(ARCH)/start.S $(ARCH)/board.c main.c
INPUTS := $(SOURCES) board.h image.h image.ld $(FWALK)/libfwalk.a
LINK = $(ARCH)-linux-gnu-gcc $(CFLAGS) $(LDFLAGS) -I$(FWALK) \
	$(filter %.c %.S,$^) $(FWALK)/libfwalk.a -o $@

.PHONY: image run
.DELETE_ON_ERROR:
image: $(IMAGE)

# Link without the table, build it, link again, and check that it still fits.
$(ARCH)-draft.elf: $(INPUTS) table_stored.c
	$(LINK)

$(ARCH)-table.S: $(ARCH)-draft.elf
	$(FRAMEWALK) table $< -o $@

$(ARCH)-stored.elf: $(INPUTS) table_stored.c $(ARCH)-table.S
	$(LINK)
	$(FRAMEWALK) table $@ --check $@

$(ARCH)-built.elf: $(INPUTS) table_built.c
	$(LINK)

# objcopy changes only where QEMU puts the bytes. BASE is a multiple of 4 KB.
run: $(IMAGE)
	$(ARCH)-linux-gnu-objcopy --change-addresses $(BASE) $< loaded.elf
	timeout --foreground 30 qemu-system-$(ARCH) -nodefaults -nic none \
		-display none -no-reboot -chardev stdio,id=console $(MACHINE_$(ARCH))
