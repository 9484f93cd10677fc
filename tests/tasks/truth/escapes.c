/*
 * Ways out of a frame that compilers and runtimes use, with no marks. The argument
 * names one. Each calls probe() where it has arrived.
 */
#include <setjmp.h>
#include <string.h>

#include "../shape.h"

/* In escapes.S. try_call() calls probe() if its callee raises. */
void try_call(void (*function)(void));
void raise_by_jump(void);
void raise_by_call(void);
void call_on(void (*function)(void), void *stack);
void cut_to_label(void *sp);
void has_label(void (*function)(void *));
void branches_with_link(long skip);
void moves_link(void);

/* Clang has these on other targets only. */
#ifdef __clang__
#define __builtin_setjmp(buffer) setjmp(context)
#define __builtin_longjmp(buffer, value) longjmp(context, value)
#endif

volatile long sink;
void *handler;

static void *buffer[5];
static jmp_buf context;

KEPT void probe(void)
{
	sink++;
}

static KEPT void raises_deeper(void)
{
	raise_by_call();
	sink++;
}

static KEPT void raised(void)
{
	try_call(raise_by_jump);
	try_call(raise_by_call);
	try_call(raises_deeper);
	sink++;
}

static KEPT void jumps_by_builtin(void)
{
	__builtin_longjmp(buffer, 1);
}

static KEPT void grown(void)
{
	if (__builtin_setjmp(buffer)) {
		probe();
		sink++;
		return;
	}
	sink = (long)__builtin_alloca((size_t)sink + 600);
	jumps_by_builtin();
	sink++;
}

static KEPT void leaves_stack(void)
{
	probe();
	longjmp(context, 1);
}

static KEPT void revisits(void)
{
	static _Alignas(16) char stack[4096];

	for (volatile int i = 0; i < 2; i++) {
		if (!setjmp(context))
			call_on(leaves_stack, stack + sizeof(stack) - 160);
	}
}

static KEPT void cuts(void *sp)
{
	cut_to_label(sp);
	sink++;
}

static KEPT void labelled(void)
{
	has_label(cuts);
	sink++;
}

static KEPT void branched(void)
{
	branches_with_link(1);
	branches_with_link(0);
	sink++;
}

static KEPT void moved(void)
{
	moves_link();
	sink++;
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} ways[] = { { "raised", raised },     { "grown", grown },
		     { "revisits", revisits }, { "labelled", labelled },
		     { "branched", branched }, { "moved", moved } };

	for (size_t i = 0; i < sizeof(ways) / sizeof(*ways); i++) {
		if (!strcmp(ways[i].name, argv[1]))
			ways[i].run();
	}
	probe();
	return 0;
}
