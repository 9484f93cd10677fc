/* The functions in this folder are aligned. */
#include "../function.inc"

.macro	begin name
	.balign	4
	function \name
.endm
