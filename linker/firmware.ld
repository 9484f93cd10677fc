/*
 * The firmware, for both ISAs. The build fills in each one's usual address, and
 * --defsym=firmware_base=ADDRESS, before -T, chooses another.
 *
 * Data starts on a page of its own: QEMU checks every store to a page that
 * holds translated code, which would slow each trap down many times over.
 */
ENTRY(_start)

PHDRS
{
	text PT_LOAD FLAGS(5);
	data PT_LOAD FLAGS(6);
}

SECTIONS
{
	. = DEFINED(firmware_base) ? firmware_base : USUAL_BASE;
	.text : {
		firmware_text = .;
		KEEP(*(.text.entry))
		*(.text .text.*)
		firmware_text_end = .;
	} :text
	.rodata : {
		firmware_rodata = .;
		*(.rodata .rodata.* .srodata .srodata.*)
		. = ALIGN(8);
		walker_kinds = .;
		KEEP(*(.walker_kinds))
		walker_kinds_end = .;
		direct_walkers = .;
		KEEP(*(.direct_walkers))
		direct_walkers_end = .;
		boot_modes = .;
		KEEP(*(.boot_modes))
		boot_modes_end = .;
		firmware_rodata_end = .;
	} :text
	/* The linker marks its ends by itself, as it does in the unit tests. */
	boot_keys : {
		KEEP(*(boot_keys))
	} :text
	.eh_frame : ALIGN(8) {
		firmware_eh_frame = .;
		KEEP(*(.eh_frame))
		firmware_eh_frame_end = .;
	} :text
	.builtin : ALIGN(8) {
		builtin_arguments = .;
		KEEP(*(.builtin.arguments))
		BYTE(0)
		. = ALIGN(8);
		builtin_initrd = .;
		KEEP(*(.builtin.initrd))
		builtin_initrd_end = .;
	} :text

	. = ALIGN(4096);
	.data : {
		*(.data .data.* .sdata .sdata.* .got .got.*)
	} :data
	.bss : ALIGN(8) {
		firmware_bss = .;
		*(.sbss .sbss.* .bss .bss.* COMMON)
		. = ALIGN(16);
		firmware_bss_end = .;
		firmware_stack = .;
		. += 288K;
		firmware_stack_end = .;
	} :data
	firmware_end = .;

	/* For riscv64's header. RAM is taken to begin at a whole gigabyte. */
	firmware_size = ABSOLUTE(firmware_end) - ABSOLUTE(firmware_text);
	firmware_ram_offset = ABSOLUTE(firmware_text) & 0x3fffffff;

	/DISCARD/ : {
		*(.note .note.*)
	}
}
