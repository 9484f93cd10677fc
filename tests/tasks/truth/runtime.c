/*
 * What language runtimes do to a stack, with no marks and no CFI. The argument
 * names the trick. Each calls probe() wherever the chain is of interest.
 */
#include <framewalk.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <ucontext.h>

#include "../shape.h"

#define WORDS 256
#define SAVE_AREA_WORDS 20

/* Room for the registers that a call preserves. */
struct context {
	uintptr_t sp, link, others[12];
};

/* In runtime_ISA.S. */
void context_swap(struct context *from, const struct context *to);
void context_call_on(struct context *from, void (*entry)(void), void *stack);
void try_call(void (*body)(void));
void raise_by_cut(void);
void skips_word(void);
void calls_two_by_hand(void);
void interrupted(void), preempt_without_link(void);
void revisits(void);
extern char interrupted_here[];
void probe(void);

static _Alignas(16) uintptr_t stacks[2][WORDS];
static struct context home, away[2];
static volatile int turn;

KEPT void probe(void)
{
	BARRIER();
}

static uintptr_t *top_of(uintptr_t *stack)
{
	return stack + WORDS - SAVE_AREA_WORDS;
}

static KEPT void thrower(void)
{
	raise_by_cut();
	BARRIER();
}

static KEPT void yield(void)
{
	context_swap(&away[turn], &home);
	probe();
	BARRIER();
}

static KEPT void first(void)
{
	for (;;) {
		probe();
		yield();
	}
}

static KEPT void second(void)
{
	for (;;)
		yield();
}

static KEPT void resume(int which)
{
	turn = which;
	context_swap(&home, &away[which]);
	BARRIER();
}

static KEPT void start(int which, void (*entry)(void))
{
	away[which].sp = (uintptr_t)top_of(stacks[0]);
	away[which].link = (uintptr_t)entry;
	resume(which);
	BARRIER();
}

/* Two coroutines take turns on one stack, which is copied out and in. */
static KEPT void shared(void)
{
	start(0, first);
	memcpy(stacks[1], stacks[0], sizeof(stacks[0]));
	start(1, second);
	memcpy(stacks[0], stacks[1], sizeof(stacks[0]));
	resume(0);
	BARRIER();
}

/* A suspended stack goes elsewhere, and so does each pointer into it. */
static KEPT void moved(void)
{
	uintptr_t *words[] = { stacks[1], (uintptr_t *)&away[0] };
	const size_t counts[] = { WORDS, sizeof(away[0]) / sizeof(uintptr_t) };

	start(0, first);
	memcpy(stacks[1], stacks[0], sizeof(stacks[0]));
	memset(stacks[0], 0, sizeof(stacks[0]));
	for (size_t part = 0; part < 2; part++)
		for (size_t i = 0; i < counts[part]; i++)
			if (words[part][i] - (uintptr_t)stacks[0] <
			    sizeof(stacks[0]))
				words[part][i] += sizeof(stacks[0]);
	resume(0);
	BARRIER();
}

/* The coroutine starts with a call, and not with a jump. */
static KEPT void called(void)
{
	context_call_on(&home, first, top_of(stacks[0]));
	resume(0);
	BARRIER();
}

/* The interrupted pc is pushed, and the link register left alone. */
static void push_call(int number, siginfo_t *info, void *context)
{
	mcontext_t *saved = &((ucontext_t *)context)->uc_mcontext;
#ifdef __riscv
	unsigned long *pc = &saved->__gregs[0], *sp = &saved->__gregs[2];
#else
	unsigned long *pc = &saved->psw.addr, *sp = &saved->gregs[15];
#endif

	(void)number;
	(void)info;
	*sp -= 16;
	*(unsigned long *)*sp = *pc;
	*pc = (unsigned long)preempt_without_link;
}

static KEPT void pushed(void)
{
	static char room[16384];
	struct sigaction action = { .sa_sigaction = push_call,
				    .sa_flags = SA_SIGINFO | SA_ONSTACK };

	sigaltstack(&(stack_t){ .ss_sp = room, .ss_size = sizeof(room) }, NULL);
	sigaction(SIGUSR1, &action, NULL);
	framewalk_raise_at(SIGUSR1, interrupted_here);
	interrupted();
	BARRIER();
}

int main(int argc, char **argv)
{
	const char *trick = argv[argc - 1];

	if (!strcmp(trick, "cut"))
		try_call(thrower);
	else if (!strcmp(trick, "inline-data"))
		skips_word();
	else if (!strcmp(trick, "one-link"))
		calls_two_by_hand();
	else if (!strcmp(trick, "shared"))
		shared();
	else if (!strcmp(trick, "moved"))
		moved();
	else if (!strcmp(trick, "called"))
		called();
	else if (!strcmp(trick, "pushed"))
		pushed();
	else
		revisits();
	probe();
	return 0;
}
