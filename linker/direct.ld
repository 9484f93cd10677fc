/* A direct walker's program, on either ISA: see lib/intask/direct.h. */
#include "lib/intask/area.h"

ENTRY(direct_entry)
EXTERN(direct_entry)

PHDRS
{
	code PT_LOAD FLAGS(5);
	data PT_LOAD FLAGS(6);
}

SECTIONS
{
	. = AREA_PROGRAM;
	.text : {
		direct_start = .;
		*(.text .text.*)
		direct_code_end = .;
	} :code
	.rodata : { *(.rodata .rodata.* .srodata .srodata.*) }
	.eh_frame_hdr : {
		direct_eh_frame_hdr = .;
		*(.eh_frame_hdr)
	}
	.eh_frame : { KEEP(*(.eh_frame)) }

	. = ALIGN(4096);
	.data : {
		own_constructors = .;
		KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*)))
		KEEP(*(.init_array))
		own_constructors_end = .;
		*(.data .data.* .sdata .sdata.*)
	} :data
	.got : { *(.got .igot) }
	.got.plt : { *(.got.plt .igot.plt) }
	.bss : { *(.sbss .sbss.* .bss .bss.* COMMON) }

	/DISCARD/ : { *(.note .note.* .fini_array .fini_array.*) }
}
