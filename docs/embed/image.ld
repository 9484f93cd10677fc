/* The image is linked at 0, and runs anywhere. image.h declares the symbols. */
ENTRY(_start)

SECTIONS
{
	. = 0;
	.text : {
		image_start = .;
		*(.text.start) *(.text .text.*)
		code_end = .;
	}
	.rodata : ALIGN(8) {
		rodata_start = .;
		*(.rodata .rodata.* .srodata .srodata.*)
		rodata_end = .;
	}
	.eh_frame : ALIGN(8) {
		eh_frame_start = .;
		KEEP(*(.eh_frame))
		eh_frame_end = .;
	}

	/*
	 * The first link has no table, and the second has. This room is the same
	 * in both, so nothing moves. The link fails if the table outgrows it.
	 */
	.fwalk_table : ALIGN(8) {
		table_start = .;
		KEEP(*(.fwalk_table))
		. = table_start + 2K;
		table_end = .;
	}
	.data : { *(.data .data.* .sdata .sdata.*) }

	/* Nothing applies relocations at boot, so there must be none. */
	.rela.dyn : { *(.rela.*) }
	ASSERT(SIZEOF(.rela.dyn) == 0, "the image is not position-independent")

	/* The loader zeroes this. */
	.bss : ALIGN(16) {
		*(.sbss .sbss.* .bss .bss.*)
		. = ALIGN(16);
		stack_start = .;
		. += 64K;
		stack_end = .;
		. += 8K;
		interrupt_stack_end = .;
	}
}
