/*
 * Runs the programs that tests/generator wrote.
 *
 * With any argument, a signal interrupts them at every step, and its handler
 * prints what libgcc's unwinder finds: the chain, a slash, and the callee-saved
 * registers in the frame of run_programs().
 */
#include <framewalk.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>
#include <unwind.h>

#define MAX_CHAIN 128
#define MAX_SAVED 8

/* In the generated file. The list of DWARF columns ends with a zero. */
void run_programs(void);
void on_signal(int number, siginfo_t *info, void *context);
extern const char saved_columns[];

/* The generated code reads this too. */
volatile long probing;

struct backtrace {
	uintptr_t chain[MAX_CHAIN];
	uintptr_t saved[MAX_SAVED];
	int length;
};

/* The handler's own frames are left out: all before the interrupted one. */
static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context,
				     void *argument)
{
	struct backtrace *trace = argument;
	int interrupted;
	uintptr_t pc = _Unwind_GetIPInfo(context, &interrupted);

	if (!pc || trace->length == MAX_CHAIN)
		return _URC_END_OF_STACK;
	if (trace->length || interrupted)
		trace->chain[trace->length++] = pc;
	if (_Unwind_GetRegionStart(context) == (uintptr_t)run_programs) {
		for (int i = 0; saved_columns[i]; i++)
			trace->saved[i] =
				_Unwind_GetGR(context, saved_columns[i]);
	}
	return _URC_NO_REASON;
}

/* printf() would make the task, and so each table, several times as large. */
static void print_words(const uintptr_t *words, size_t count, char end)
{
	char text[MAX_CHAIN * 17 + 1];
	char *start = text + sizeof(text);

	*--start = end;
	while (count--) {
		uintptr_t word = words[count];

		do
			*--start = "0123456789abcdef"[word % 16];
		while (word /= 16);
		*--start = ' ';
	}
	write(STDOUT_FILENO, start, text + sizeof(text) - start);
}

/*
 * The way back from the handler takes steps too. To learn how many, the delay
 * grows until the interrupted code has moved on. Inlined, this function could
 * give the handler two ways back, of different lengths.
 */
static __attribute__((noinline)) unsigned long next_delay(uintptr_t pc)
{
	static unsigned long delay;
	static uintptr_t first_pc;

	if (!first_pc)
		first_pc = pc;
	return pc == first_pc ? ++delay : delay;
}

/* In s390x's plain signal frame, libgcc would take r2 for the signal's number. */
static void probe(int number, siginfo_t *info, void *context)
{
	struct backtrace trace = { 0 };

	if (!probing)
		return;
	_Unwind_Backtrace(add_frame, &trace);
	print_words(trace.chain, trace.length, '/');
	print_words(trace.saved, strlen(saved_columns), '\n');
	framewalk_raise_after(number, next_delay(trace.chain[0]));
}

int main(int argc, char **argv)
{
	static char stack[1 << 17];
	struct sigaction action = { .sa_sigaction = on_signal,
				    .sa_flags = SA_SIGINFO | SA_ONSTACK };

	/* No probe may see a saved context that is half edited. */
	sigaddset(&action.sa_mask, SIGUSR2);
	sigaltstack(&(stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) },
		    NULL);
	sigaction(SIGUSR1, &action, NULL);
	if (argc > 1) {
		probing = 1;
		action = (struct sigaction){ .sa_sigaction = probe,
					     .sa_flags = SA_SIGINFO |
							 SA_ONSTACK };
		sigaction(SIGUSR2, &action, NULL);
		raise(SIGUSR2);
	}
	run_programs();
	probing = 0;
	return 0;
}
