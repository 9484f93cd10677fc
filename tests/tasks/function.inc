/* Opens and closes a global function, for the tasks in assembly. */
	.section .note.GNU-stack, "", @progbits
	.text

.macro	function name
	.globl	\name
	.type	\name, @function
\name:
.endm

.macro	end name
	.size	\name, . - \name
.endm

/* It needs no `end`: it lasts until the next of its kind, or a label 9. */
.macro	next_function name
9:
	function \name
	.size	\name, 9f - \name
.endm
