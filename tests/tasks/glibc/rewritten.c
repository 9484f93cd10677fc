/*
 * Runs three pieces of code in turn, at one address that is never writable and
 * executable at once. Whatever is remembered of one piece is wrong for the next.
 */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "../shape.h"

#define PAGE 4096

typedef long piece(long (*function)(void), long *word);

extern const char returns[], calls[], adds[], pieces_end[];

#ifdef __riscv
__asm__(".pushsection .rodata; .balign 4\n"
	"returns: li a0, 7; nop; nop; nop; ret\n"
	"calls: addi sp, sp, -16; sd ra, 8(sp); jalr a0\n"
	"	ld ra, 8(sp); addi sp, sp, 16; ret\n"
	"adds: lr.d a0, (a1); addi a0, a0, 1; sc.d a2, a0, (a1)\n"
	"	bnez a2, adds; ret\n"
	"pieces_end: .popsection");
#else
__asm__(".pushsection .rodata; .balign 4\n"
	"returns: lg %r2, 0(%r3); lghi %r2, 7; nopr %r0; br %r14\n"
	"calls: stmg %r14, %r15, 112(%r15); aghi %r15, -160; basr %r14, %r2\n"
	"	lmg %r14, %r15, 272(%r15); br %r14\n"
	"adds: agsi 0(%r3), 1; lg %r2, 0(%r3); br %r14\n"
	"pieces_end: .popsection");
#endif

static KEPT long callee(void)
{
	return 8;
}

static KEPT long run(char *page, const char *start, const char *end)
{
	long word = 8, result;

	mprotect(page, PAGE, PROT_READ | PROT_WRITE);
	memcpy(page, start, (size_t)(end - start));
	mprotect(page, PAGE, PROT_READ | PROT_EXEC);
	result = ((piece *)page)(callee, &word);
	BARRIER();
	return result;
}

int main(void)
{
	char *page =
		mmap(NULL, PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	printf("%ld", run(page, returns, calls));
	printf(" %ld", run(page, calls, adds));
	printf(" %ld", run(page, adds, pieces_end));
	printf(" %ld\n", run(page, returns, calls));
	return 0;
}
