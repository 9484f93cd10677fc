#ifndef _MACHINE_SETJMP_H
#define _MACHINE_SETJMP_H

/* Room for the callee-saved registers of either ISA: see setjmp.S. */
typedef long jmp_buf[26];

/* A task has no signal mask, so POSIX's variants are the plain functions. */
typedef jmp_buf sigjmp_buf;
#define sigsetjmp(buffer, save_mask) setjmp(buffer)
#define siglongjmp(buffer, value) longjmp(buffer, value)

int _setjmp(jmp_buf buffer) __attribute__((returns_twice));
void _longjmp(jmp_buf buffer, int value) __attribute__((noreturn));

#endif
