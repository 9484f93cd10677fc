/*
 * The vDSO: one page of code that the supervisor maps into every task. It holds
 * the trampoline that signal handlers return to, and a clock call. It is a whole
 * ELF file, linked at the address where tasks see it, so the host can name its
 * addresses and `exact` can have a table for it.
 */
#ifndef VDSO_H
#define VDSO_H

#define VDSO_ADDRESS 0x3fc0000000
#define VDSO_SIZE 4096

/*
 * The code starts with the trampolines, at multiples of 16 as Linux's are: libunwind
 * relies on that. Saved logs and baselines hold addresses in the vDSO, so its
 * functions must stay where they are: add new ones at the end.
 */
#define VDSO_SIGRETURN (VDSO_ADDRESS + 0x7f0) /* only s390x has it */
#define VDSO_RT_SIGRETURN (VDSO_ADDRESS + 0x800)

#ifndef __ASSEMBLER__

#include "lib/log/bundle.h"

/* In vdso_image.S. */
extern const uint8_t vdso_linux[], vdso_linux_end[];
extern const uint8_t vdso_newlib[], vdso_newlib_end[];

/*
 * The ELF file, with its symbols. Its start is also the page's. A newlib task gets
 * the same code with no symbol versions, and __kernel_sigreturn not exported. It
 * searches the symbols one by one, so more of them would change the steps in results
 * that users have saved.
 */
static inline struct bundle_part vdso_file(bool for_newlib)
{
	const uint8_t *start = for_newlib ? vdso_newlib : vdso_linux;
	const uint8_t *end = for_newlib ? vdso_newlib_end : vdso_linux_end;

	return (struct bundle_part){ start, (uintptr_t)end - (uintptr_t)start };
}

#endif
#endif
