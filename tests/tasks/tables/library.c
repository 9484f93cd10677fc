/* The shared object of glibc/modules.c. One frame needs a carried register. */
#include "machine.h"

typedef void action(const struct fwalk_regs *regs);

__attribute__((visibility("hidden"))) void take_snapshot(action *then);
void library_call(action *then);

void take_snapshot(action *then)
{
	static struct fwalk_regs regs;

	machine_snapshot(&regs);
	then(&regs);
}

/* Having realigned sp, library_call() keeps the old one in s3 or r9 alone. */
__asm__(".text\n.globl library_call\n.type library_call, @function\n"
	"library_call:\n"
#ifdef __riscv
	"addi sp, sp, -16; sd ra, 8(sp); sd s3, 0(sp)\n"
	"mv s3, sp; andi sp, sp, -256; call take_snapshot; mv sp, s3\n"
	"ld ra, 8(sp); ld s3, 0(sp); addi sp, sp, 16; ret\n"
#else
	"stmg %r9, %r15, 72(%r15); lgr %r9, %r15\n"
	"aghi %r15, -160; nill %r15, 0xff00; brasl %r14, take_snapshot\n"
	"lmg %r9, %r15, 72(%r9); br %r14\n"
#endif
	".size library_call, . - library_call\n");
