/*
 * Two coroutines from makecontext(), on stacks that are full of junk. One is
 * static, and the other is an array in main()'s frame.
 */
#include <ucontext.h>

#include "../shape.h"

#define WORDS 128

static ucontext_t home, first, second;
static long total;

static KEPT void f(ucontext_t *from, ucontext_t *to)
{
	swapcontext(from, to);
	BARRIER();
}

/* More arguments than either ISA passes in registers. */
static KEPT void producer(int a, int b, int c, int d, int e, int g, int h,
			  int i, int j)
{
	total = a + b + c + d + e + g + h + i + j;
	f(&first, &second);
	total *= 2;
}

static KEPT void consumer(void)
{
	total++;
	f(&second, &home);
	total++;
}

static KEPT void prepare(ucontext_t *context, long *stack, ucontext_t *link)
{
	for (int i = 0; i < WORDS; i++)
		((long *volatile *)stack)[i] = &stack[i & ~1];
	getcontext(context);
	context->uc_stack.ss_sp = stack;
	context->uc_stack.ss_size = WORDS * sizeof(*stack);
	context->uc_link = link;
}

int main(void)
{
	static long far[WORDS];
	long near[WORDS];

	prepare(&first, far, &second);
	prepare(&second, near, &home);
	makecontext(&first, (void (*)(void))producer, 9, 1, 2, 3, 4, 5, 6, 7, 8,
		    9);
	makecontext(&second, consumer, 0);
	swapcontext(&home, &first);
	swapcontext(&home, &first);
	ESCAPE(near);
	return total != (45 + 1) * 2 + 1;
}
