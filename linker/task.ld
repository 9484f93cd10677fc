/*
 * A task, on either ISA: code, constants and data, each in pages of its own.
 * It starts at 0x10000, the lowest address that Linux usually lets a program
 * map. The heap follows the data.
 *
 * Keep the list of segments as it is. Its length fixes every address, which users
 * have in their baselines, and lib/linux/entry_stack.c knows a task by it.
 */
ENTRY(_start)

PHDRS
{
	code PT_LOAD FILEHDR PHDRS FLAGS(5);
	constants PT_LOAD FLAGS(4);
	data PT_LOAD; /* executable too, if one of its sections is */
	tls PT_TLS FLAGS(4);
	unwind 0x6474e550 FLAGS(4); /* PT_GNU_EH_FRAME */
	/* PT_GNU_STACK. `framewalk build` defines the symbol if a file asks. */
	stack 0x6474e551 FLAGS(DEFINED(__executable_stack) ? 7 : 6);
}

SECTIONS
{
	__executable_start = 0x10000;
	. = __executable_start + SIZEOF_HEADERS;
	.text : { *(.text .text.*) } :code

	. = ALIGN(4096);
	.rodata : { *(.rodata .rodata.* .srodata .srodata.*) } :constants
	.eh_frame_hdr : {
		PROVIDE(__eh_frame_hdr = .);
		*(.eh_frame_hdr)
	} :constants :unwind
	.eh_frame : { KEEP(*(.eh_frame)) } :constants
	.gcc_except_table : { *(.gcc_except_table .gcc_except_table.*) }

	. = ALIGN(4096);
	.data : {
		__init_array_start = .;
		KEEP(*(.preinit_array))
		KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*)))
		KEEP(*(.init_array))
		__init_array_end = .;
		__fini_array_start = .;
		KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*)))
		KEEP(*(.fini_array))
		__fini_array_end = .;
		*(.data .data.* .sdata .sdata.*)
	} :data
	/* s390x's linker can only tell the order of these if they are apart. */
	.got : { *(.got .igot) }
	.got.plt : { *(.got.plt .igot.plt) }

	/*
	 * A task has one thread, which uses the image of the thread-local data
	 * in place. riscv64's thread pointer is the start of that block, and
	 * s390x's is its end, rounded up to the block's alignment.
	 */
	. = ALIGN(MAX(64, MAX(ALIGNOF(.tdata), ALIGNOF(.tbss))));
	__tls_start = .;
	.tdata : { *(.tdata .tdata.*) } :data :tls
	.tbss : { *(.tbss .tbss.* .tcommon) } :data :tls
	__tls_end = ALIGN(MAX(ADDR(.tdata) + SIZEOF(.tdata),
			      SIZEOF(.tbss) ? ADDR(.tbss) + SIZEOF(.tbss) : 0),
			  MAX(2, MAX(ALIGNOF(.tdata), ALIGNOF(.tbss))));

	/*
	 * The linker gives .tbss no addresses of its own, so skip them. Skip 64
	 * more bytes: s390x's stack protector keeps its canary there.
	 */
	. = __tls_end + 64;
	.bss : { *(.sbss .sbss.* .bss .bss.* .scommon COMMON) } :data
	_end = .;
	PROVIDE(end = .);

	.framewalk.switch 0 (INFO) : { KEEP(*(.framewalk.switch)) }
	/* The version of this layout. Release 0.2.0's has no such section. */
	.framewalk.task 0 (INFO) : { BYTE(2) }
	/DISCARD/ : { *(.note.GNU-stack .note.gnu.*) }
}
