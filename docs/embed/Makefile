# A bare-metal image that walks its own stack. It needs two files of
# framewalk's, in the directory FWALK: fwalk.h, and the ISA's libfwalk.a.
#
#   make ARCH=riscv64 FWALK=DIRECTORY run

ARCH ?= riscv64
FWALK ?= .

ISA_riscv64 := -march=rv64imac_zicsr -mabi=lp64 -mcmodel=medany
BASE_riscv64 := 0x80000000
MACHINE_riscv64 := -M virt -bios none -serial chardev:console

ISA_s390x := -march=z196 -msoft-float
BASE_s390x := 0x20000
MACHINE_s390x := -M s390-ccw-virtio -device sclpconsole,chardev=console

# The walker needs the unwind tables, and no frame pointers.
CFLAGS := -O2 -Wall -Wextra -ffreestanding -fno-pie -fno-stack-protector \
	-fasynchronous-unwind-tables -fomit-frame-pointer $(ISA_$(ARCH))
LDFLAGS := -nostdlib -static -T image.ld \
	-Wl,--defsym=image_base=$(BASE_$(ARCH)),--build-id=none \
	-Wl,--gc-sections,--no-warn-rwx-segments
SOURCES := $(ARCH)/start.S $(ARCH)/board.c main.c

$(ARCH).elf: $(SOURCES) board.h image.ld $(FWALK)/libfwalk.a
	$(ARCH)-linux-gnu-gcc $(CFLAGS) $(LDFLAGS) -I$(FWALK) $(SOURCES) \
		$(FWALK)/libfwalk.a -o $@

.PHONY: run
run: $(ARCH).elf
	timeout --foreground 30 qemu-system-$(ARCH) -nodefaults -nic none \
		-display none -no-reboot -chardev stdio,id=console \
		$(MACHINE_$(ARCH)) -kernel $<
