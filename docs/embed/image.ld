/* The symbols tell main.c where the parts that libfwalk reads are. */
ENTRY(_start)

SECTIONS
{
	. = image_base;
	.text : {
		code_start = .;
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
	.data : { *(.data .data.* .sdata .sdata.*) }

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
