/*
 * Coroutines on a hand-written switch, own_switch_ISA.S. Nothing ends their
 * chains: the stacks are full of aligned non-zero words, the frame pointer
 * starts as one of those, and the link register as the function's own entry.
 */
#include <stdint.h>

#include "../shape.h"

#define WORDS 64
#define SAVE_AREA_WORDS 20 /* what an s390x function expects above its sp */

struct coroutine {
	uintptr_t saved[12]; /* the registers that a call preserves */
	uintptr_t ra;
	uintptr_t sp;
};

void own_switch(struct coroutine *from, const struct coroutine *to);

static struct coroutine home, first, second;
static volatile int turns;

static KEPT void f(struct coroutine *from, struct coroutine *to)
{
	turns++;
	own_switch(from, to);
	BARRIER();
}

/* Each ends in a call, so what follows it looks like a return address. */
static KEPT void ping(void)
{
	f(&first, &second);
	f(&first, &second);
	__builtin_unreachable();
}

static KEPT void pong(void)
{
	f(&second, &first);
	f(&second, &home);
	__builtin_unreachable();
}

static KEPT void prepare(struct coroutine *coroutine, void (*entry)(void),
			 volatile uintptr_t *stack, uintptr_t junk)
{
	for (int i = 0; i < WORDS; i++)
		stack[i] = junk;
	for (int i = 0; i < 12; i++)
		coroutine->saved[i] = junk;
	coroutine->ra = (uintptr_t)entry;
	coroutine->sp = (uintptr_t)&stack[WORDS - SAVE_AREA_WORDS];
}

int main(void)
{
	static _Alignas(16) uintptr_t far[WORDS];
	_Alignas(16) uintptr_t near[WORDS];

	/* Links in a cycle, and addresses in the code. */
	prepare(&first, ping, near, (uintptr_t)&near[WORDS - 16]);
	prepare(&second, pong, far, (uintptr_t)prepare + 16);
	own_switch(&home, &first);
	return turns != 4;
}
