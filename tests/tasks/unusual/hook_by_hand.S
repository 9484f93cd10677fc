/* A hook that is called by loading another link register and jumping. */
#include "function.inc"

#ifdef __riscv
begin entry
	lla	t0, 1f
	j	hook
1:	j	work
end entry

begin hook
	jr	t0
end hook
#else
begin entry
	larl	%r1, 1f
	jg	hook
1:	jg	work
end entry

begin hook
	br	%r1
end hook
#endif
