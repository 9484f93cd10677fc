/* s390x's frame for a handler without SA_SIGINFO, read by glibc's own declarations. */
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>

#define SAVE_AREA 160
#define SVC 0x0a00

static char *closed;

static void show(const char *kind, char *frame, unsigned long interrupted_sp,
		 const unsigned short *trampoline)
{
	printf("%s: svc %d, %ld bytes, backchain %d\n", kind, *trampoline - SVC,
	       (char *)interrupted_sp - frame,
	       *(unsigned long *)frame == interrupted_sp);
}

static void rt(int number, siginfo_t *info, void *context)
{
	show("rt", (char *)__builtin_dwarf_cfa() - SAVE_AREA,
	     ((ucontext_t *)context)->uc_mcontext.gregs[15],
	     __builtin_return_address(0));
}

/* Both edits must outlast the handler. */
static void plain(int number, struct sigcontext *context, int code, char *page)
{
	char *frame = (char *)__builtin_dwarf_cfa() - SAVE_AREA;

	show("plain", frame, context->sregs->regs.gprs[15],
	     __builtin_return_address(0));
	printf("signal %d, code %d, page %d, at %ld and %ld, blocked %lx\n",
	       number, code, (page - closed) >> 12 == 0,
	       (char *)context - frame, (char *)context->sregs - frame,
	       context->oldmask[0]);
	context->sregs->regs.psw.addr += 4;
	context->sregs->regs.gprs[2] = 42;
	context->oldmask[0] = 1 << (SIGTERM - 1);
}

int main(void)
{
	struct sigaction action = { .sa_sigaction = rt,
				    .sa_flags = SA_SIGINFO };
	sigset_t set;
	long result;

	sigaction(SIGUSR1, &action, NULL);
	raise(SIGUSR1);

	closed = mmap(NULL, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	result = *(volatile char *)closed;
	sigemptyset(&set);
	sigaddset(&set, SIGHUP);
	sigprocmask(SIG_SETMASK, &set, NULL);
	signal(SIGSEGV, (void *)plain);
	__asm__ volatile("lghi %%r2, 0; mvi 0(%1), 0; lgr %0, %%r2"
			 : "=d"(result)
			 : "a"(closed)
			 : "r2", "memory");
	sigprocmask(SIG_SETMASK, NULL, &set);
	printf("r2 %ld, blocked %lx\n", result, *(unsigned long *)&set);
	return 0;
}
