/* Signals. newlib only simulates them, so these make Linux's system calls. */
#include <framewalk.h>
#include <setjmp.h>
#include <signal.h>

#include "call.h"

#define SET_SIZE sizeof(sigset_t)

/* Places in a sigjmp_buf. */
#define HAS_MASK (sizeof(jmp_buf) / sizeof(long))
#define MASK (HAS_MASK + 1)

static int result(long value)
{
	return (int)user_result(_REENT, value);
}

int sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
	struct user_sigaction in = { 0 }, out = { 0 };

	if (action) {
		in.handler = action->sa_handler;
		in.flags = (unsigned int)action->sa_flags;
		in.mask = in.spare = action->sa_mask;
	}
	if (result(user_call4(USER_RT_SIGACTION, number, action ? (long)&in : 0,
			      (long)&out, SET_SIZE)))
		return -1;
	if (old)
		*old = (struct sigaction){ .sa_handler = out.handler,
					   .sa_flags = (int)out.flags,
					   .sa_mask = out.mask };
	return 0;
}

/* As in glibc, the handler stays in place after it has been called. */
_sig_func_ptr signal(int number, _sig_func_ptr handler)
{
	struct sigaction action = { .sa_handler = handler,
				    .sa_flags = SA_RESTART };

	return sigaction(number, &action, &action) ? SIG_ERR :
						     action.sa_handler;
}

int sigprocmask(int how, const sigset_t *set, sigset_t *old)
{
	return result(user_call4(USER_RT_SIGPROCMASK, how, (long)set, (long)old,
				 SET_SIZE));
}

int sigpending(sigset_t *set)
{
	return result(user_call(USER_RT_SIGPENDING, (long)set, SET_SIZE, 0));
}

int sigaltstack(const stack_t *stack, stack_t *old)
{
	return result(user_call(USER_SIGALTSTACK, (long)stack, (long)old, 0));
}

int sigemptyset(sigset_t *set)
{
	*set = 0;
	return 0;
}

int sigfillset(sigset_t *set)
{
	*set = ~(sigset_t)0;
	return 0;
}

int sigismember(const sigset_t *set, int number)
{
	if (number < 1 || number >= NSIG)
		return user_fail(_REENT, EINVAL);
	return *set >> (number - 1) & 1;
}

int sigaddset(sigset_t *set, int number)
{
	if (sigismember(set, number) < 0)
		return -1;
	*set |= (sigset_t)1 << (number - 1);
	return 0;
}

int sigdelset(sigset_t *set, int number)
{
	if (sigismember(set, number) < 0)
		return -1;
	*set &= ~((sigset_t)1 << (number - 1));
	return 0;
}

long *__save_signal_mask(sigjmp_buf buffer, int wanted)
{
	buffer[HAS_MASK] = wanted;
	if (wanted)
		sigprocmask(SIG_BLOCK, NULL, (sigset_t *)&buffer[MASK]);
	return buffer;
}

void siglongjmp(sigjmp_buf buffer, int value)
{
	if (buffer[HAS_MASK])
		sigprocmask(SIG_SETMASK, (sigset_t *)&buffer[MASK], NULL);
	longjmp(buffer, value);
}

int framewalk_raise_at(int number, const void *address)
{
	return result(user_call(USER_RAISE_AT, number, (long)address, 0));
}

int framewalk_raise_after(int number, unsigned long steps)
{
	return result(user_call(USER_RAISE_AFTER, number, (long)steps, 0));
}
