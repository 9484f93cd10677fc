/* Provokes s390x's arithmetic exceptions, and prints each signal and its code. */
#include <signal.h>
#include <stdio.h>

#define FPC_INVALID 0x80000000
#define FPC_DIVIDE 0x40000000
#define FPC_OVERFLOW 0x20000000
#define FPC_INEXACT 0x08000000

static volatile int seen_number, seen_code;

/* The task goes on after the instruction. */
static void handler(int number, siginfo_t *info, void *context)
{
	(void)context;
	seen_number = number;
	seen_code = info->si_code;
}

static void enable(unsigned int traps)
{
	__asm__ volatile("sfpc %0" : : "d"(traps));
}

static void show(const char *name)
{
	enable(0);
	printf("%s %d %d\n", name, seen_number, seen_code);
	seen_number = seen_code = 0;
}

static void divide(const char *name, unsigned int traps, double a, double b)
{
	double result = a;

	enable(traps);
	__asm__ volatile("ddbr %0, %1" : "+f"(result) : "f"(b) : "memory");
	show(name);

	/* Element 0 of a vector register is the floating-point register. */
	enable(traps);
	__asm__ volatile("ldr %%f0, %0; ldr %%f2, %1\n"
			 ".machine push; .machine z13\n"
			 "wfddb %%v0, %%v0, %%v2\n"
			 ".machine pop"
			 :
			 : "f"(a), "f"(b)
			 : "f0", "f2", "memory");
	show("  in a vector");
}

int main(void)
{
	struct sigaction action = { .sa_sigaction = handler,
				    .sa_flags = SA_SIGINFO };

	sigaction(SIGILL, &action, NULL);
	sigaction(SIGFPE, &action, NULL);
	divide("invalid", FPC_INVALID, 0, 0);
	divide("by zero", FPC_DIVIDE, 1, 0);
	divide("overflow", FPC_OVERFLOW, 1e300, 1e-300);
	divide("inexact", FPC_INEXACT, 1, 3);

	__asm__ volatile("lghi %%r1, 0; lghi %%r3, 1; dsgr %%r2, %%r1"
			 :
			 :
			 : "r1", "r2", "r3", "memory");
	show("integer");
	/* COMPARE AND TRAP is a data exception, but none of IEEE's. */
	__asm__ volatile("cgrte %%r1, %%r1" : : : "memory");
	show("trap");
	return 0;
}
