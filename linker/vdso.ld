/*
 * The vDSO, on either ISA: the file's first page is all that is loaded. This
 * goes through the C preprocessor.
 */
#include "lib/linux/vdso.h"

PHDRS
{
	page PT_LOAD FILEHDR PHDRS FLAGS(5);
	dynamic PT_DYNAMIC FLAGS(4);
	unwind 0x6474e550 FLAGS(4); /* PT_GNU_EH_FRAME */
}

SECTIONS
{
	. = VDSO_ADDRESS + SIZEOF_HEADERS;
	.hash : { *(.hash) } :page
	.gnu.hash : { *(.gnu.hash) }
	.dynsym : { *(.dynsym) }
	.dynstr : { *(.dynstr) }
	.gnu.version : { *(.gnu.version) }
	.gnu.version_d : { *(.gnu.version_d) }
	.dynamic : { *(.dynamic) } :page :dynamic
	.got : { *(.got .got.plt) } :page
	.eh_frame_hdr : { *(.eh_frame_hdr) } :page :unwind
	.eh_frame : { KEEP(*(.eh_frame)) } :page

	. = DEFINED(__kernel_sigreturn) ? VDSO_SIGRETURN : VDSO_RT_SIGRETURN;
	.text : { *(.text) } :page
	ASSERT(. <= VDSO_ADDRESS + VDSO_SIZE, "the vDSO is larger than a page")

	/DISCARD/ : { *(.data .bss .note.* .riscv.attributes) }
}
