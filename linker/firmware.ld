/*
 * The firmware, for both ISAs. firmware_base comes from the command line.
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
	. = firmware_base;
	.text : {
		KEEP(*(.text.entry))
		*(.text .text.*)
	} :text
	.rodata : {
		*(.rodata .rodata.* .srodata .srodata.*)
		. = ALIGN(8);
		walker_kinds = .;
		KEEP(*(.walker_kinds))
		walker_kinds_end = .;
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
		. += 256K;
		firmware_stack_end = .;
	} :data
	firmware_end = .;

	/DISCARD/ : {
		*(.eh_frame .note .note.*)
	}
}

/* While libfwalk lacks one of these, its tables fail to build. */
PROVIDE(fwalk_program_from_elf = pool_left);
PROVIDE(fwalk_table_build = pool_left);
PROVIDE(fwalk_table_size = pool_left);
PROVIDE(fwalk_cache_clear = pool_left);
PROVIDE(fwalk_exact = pool_left);
PROVIDE(fwalk_flow_map_build = pool_left);
PROVIDE(fwalk_skid_mixed = pool_left);
PROVIDE(fwalk_skid_interrupt = pool_left);
PROVIDE(fwalk_skid_corrected = pool_left);
PROVIDE(fwalk_skid_scratch_size = pool_left);
