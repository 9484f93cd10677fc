/* The vDSO's two ELF files as data. vdso.mk says where they are. */
.macro image name, file
	.balign	8
	.globl	\name, \name\()_end
\name:
	.incbin	"\file"
\name\()_end:
.endm

	.section .rodata
	image	vdso_linux, "linux.image"
	image	vdso_newlib, "newlib.image"
