/* Coroutines: the portable part of <ucontext.h>. ISA/context.S moves the registers. */
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <ucontext.h>

#include "context.h"

#define STACK_ALIGNMENT 16

/* In context.S. */
void __context_start(void);
_Noreturn void __context_load(const ucontext_t *context);

/* context.S jumps to these, after saving registers or at a coroutine's end. */
int __context_get(ucontext_t *context);
int __context_swap(ucontext_t *from, const ucontext_t *to);
_Noreturn void __context_end(const ucontext_t *link);

int __context_get(ucontext_t *context)
{
	return sigprocmask(SIG_BLOCK, NULL, &context->uc_sigmask);
}

int __context_swap(ucontext_t *from, const ucontext_t *to)
{
	if (sigprocmask(SIG_SETMASK, &to->uc_sigmask,
			from ? &from->uc_sigmask : NULL))
		return -1;
	__context_load(to);
}

int setcontext(const ucontext_t *context)
{
	return __context_swap(NULL, context);
}

void __context_end(const ucontext_t *link)
{
	exit(link ? setcontext(link) : 0);
}

/* Like glibc's, it passes on longs and pointers as well as ints. */
void makecontext(ucontext_t *context, void (*function)(void), int count, ...)
{
	unsigned long *regs = context->uc_mcontext.CONTEXT_REGISTERS;
	size_t words = CONTEXT_SAVE_AREA / sizeof(long), next = words;
	unsigned long *sp;
	va_list arguments;

	if (count > CONTEXT_ARGUMENTS)
		words += (size_t)count - CONTEXT_ARGUMENTS;
	sp = (void *)(((uintptr_t)context->uc_stack.ss_sp +
		       context->uc_stack.ss_size - words * sizeof(long)) &
		      -(uintptr_t)STACK_ALIGNMENT);
	/* A zero backchain, or a zero s0, ends the links. */
	if (next)
		sp[0] = 0;
	regs[CONTEXT_FP] = regs[CONTEXT_RA] = 0;
	regs[CONTEXT_SP] = (uintptr_t)sp;
	regs[CONTEXT_FUNCTION] = (uintptr_t)function;
	regs[CONTEXT_LINK] = (uintptr_t)context->uc_link;
	context->uc_mcontext.CONTEXT_PC = (uintptr_t)__context_start;

	va_start(arguments, count);
	for (int i = 0; i < count; i++) {
		unsigned long argument = va_arg(arguments, unsigned long);

		if (i < CONTEXT_ARGUMENTS)
			regs[CONTEXT_ARGUMENT + i] = argument;
		else
			sp[next++] = argument;
	}
	va_end(arguments);
}
