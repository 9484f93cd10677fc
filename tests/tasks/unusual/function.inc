/* Opens and closes a global function, for the assembly in this folder. */
	.section .note.GNU-stack, "", @progbits
	.text

.macro	begin name
	.globl	\name
	.type	\name, @function
	.balign	4
\name:
.endm

.macro	end name
	.size	\name, . - \name
.endm
