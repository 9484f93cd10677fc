/*
 * Calls the frames of handwritten_ISA.S: shapes that no compiler makes. Each
 * routine calls back once and returns what the callback did, plus one.
 */
#include <setjmp.h>
#include <stdio.h>

typedef long routine(long (*callback)(long), long argument);

/* The code alone settles these. */
routine link_in_saved, frame_in_saved, other_stack, link_in_scratch;
routine far_slot, falls_through, local_subroutine, reads_pc, untyped;
routine writable_table, past_no_return, with_fragment, lying_cfi;
routine dead_overrun;

/* These need their CFI. */
routine linked_stack, hidden_size, scrambled_link;

/* Nothing settles this one, so the walk must stop. */
routine push_loop;

static jmp_buf escape;

__attribute__((noreturn)) void give_up(void);

void give_up(void)
{
	longjmp(escape, 1);
}

/* It has a frame pointer, and uses every register that the routines rely on. */
__attribute__((noinline)) static long callback(long argument)
{
	volatile char room[argument + 1];
	char text[24];

	room[argument] = (char)snprintf(text, sizeof(text), "%ld", argument);
	return room[argument] + argument;
}

int main(void)
{
	static routine *const volatile routines[] = {
		link_in_saved,	  frame_in_saved, other_stack,
		link_in_scratch,  far_slot,	  falls_through,
		local_subroutine, reads_pc,	  untyped,
		writable_table,	  past_no_return, with_fragment,
		lying_cfi,	  linked_stack,	  hidden_size,
		scrambled_link,	  push_loop,	  dead_overrun,
	};
	static long sum;

	for (size_t i = 0; i < sizeof(routines) / sizeof(routines[0]); i++) {
		for (long argument = 1; argument <= 2; argument++)
			sum += routines[i](callback, argument);
	}
	sum += past_no_return(callback, 0);
	if (!setjmp(escape))
		past_no_return(callback, -1);
	printf("sum %ld\n", sum);
	return 0;
}
