/*
 * A handler makes the interrupted code call preempt(): it pushes the link
 * register, and points that at the interrupted pc.
 */
#include <framewalk.h>
#include <signal.h>
#include <ucontext.h>

#include "../shape.h"

volatile long sink, yields;
void preempt(void);
long spin(long);
extern char spin_here[];

KEPT void yield(void)
{
	yields++;
}

static void handler(int n, siginfo_t *i, void *p)
{
	ucontext_t *u = p;
#ifdef __riscv
	unsigned long *r = (unsigned long *)u->uc_mcontext.__gregs;
	r[2] -= 16;
	*(unsigned long *)r[2] = r[1];
	r[1] = r[0];
	r[0] = (unsigned long)preempt;
#else
	unsigned long *r = (unsigned long *)u->uc_mcontext.gregs;
	r[15] -= 8;
	*(unsigned long *)r[15] = r[14];
	r[14] = u->uc_mcontext.psw.addr;
	u->uc_mcontext.psw.addr = (unsigned long)preempt;
#endif
}

KEPT long outer(long x)
{
	long r = spin(x);
	sink = r;
	return r;
}

int main(void)
{
	static char alt[16384];
	sigaltstack(&(stack_t){ .ss_sp = alt, .ss_size = sizeof alt }, 0);
	sigaction(SIGUSR1,
		  &(struct sigaction){ .sa_sigaction = handler,
				       .sa_flags = SA_SIGINFO | SA_ONSTACK },
		  0);
	framewalk_raise_at(SIGUSR1, spin_here);
	return outer(1) != 3 || yields != 1;
}
