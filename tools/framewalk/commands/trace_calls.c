#include "commands/trace_calls.h"

#include <elf.h>

#include "base/phrase.h"

struct signature {
	const char *calls; /* each between spaces */
	const char *parameters;
};

static const struct signature on_s390x[] = {
	{ " mmap ", "args" },
	{ " clone ", "stack flags parent_tid child_tid tls" },
};

static const struct signature everywhere[] = {
	{ " getpid gettid getuid geteuid getgid getegid ", "" },
	{ " pause sched_yield rt_sigreturn sigreturn ", "" },
	{ " exit exit_group ", "status" },
	{ " uname ", "buf" },
	{ " sysinfo ", "info" },
	{ " getrandom ", "buf buflen flags" },
	{ " getrlimit ", "resource rlim" },
	{ " prlimit64 ", "pid resource new_limit old_limit" },

	{ " brk ", "addr" },
	{ " mmap ", "addr length prot flags fd offset" },
	{ " munmap ", "addr length" },
	{ " mprotect ", "addr len prot" },
	{ " mremap ", "old_address old_size new_size flags new_address" },
	{ " madvise ", "addr length advice" },
	{ " riscv_flush_icache ", "start end flags" },

	{ " read write ", "fd buf count" },
	{ " readv writev ", "fd iov iovcnt" },
	{ " pread64 pwrite64 ", "fd buf count offset" },
	{ " close fsync fdatasync ", "fd" },
	{ " lseek ", "fd offset whence" },
	{ " ftruncate ", "fd length" },
	{ " fadvise64 ", "fd offset len advice" },
	{ " getdents64 ", "fd dirp count" },
	{ " fcntl ioctl ", "fd op arg" },
	{ " fstat ", "fd statbuf" },
	{ " dup ", "oldfd" },
	{ " dup2 ", "oldfd newfd" },
	{ " dup3 ", "oldfd newfd flags" },

	{ " open ", "pathname flags mode" },
	{ " openat ", "dirfd pathname flags mode" },
	{ " stat lstat ", "pathname statbuf" },
	{ " newfstatat ", "dirfd pathname statbuf flags" },
	{ " statx ", "dirfd pathname flags mask statxbuf" },
	{ " access mkdir ", "pathname mode" },
	{ " faccessat mkdirat ", "dirfd pathname mode" },
	{ " readlink ", "pathname buf bufsiz" },
	{ " readlinkat ", "dirfd pathname buf bufsiz" },
	{ " chdir rmdir unlink ", "pathname" },
	{ " unlinkat ", "dirfd pathname flags" },
	{ " rename ", "oldpath newpath" },
	{ " renameat ", "olddirfd oldpath newdirfd newpath" },
	{ " renameat2 ", "olddirfd oldpath newdirfd newpath flags" },
	{ " getcwd ", "buf size" },

	{ " pipe ", "pipefd" },
	{ " pipe2 ", "pipefd flags" },
	{ " eventfd2 ", "initval flags" },
	{ " poll ", "fds nfds timeout" },
	{ " ppoll ", "fds nfds tmo_p sigmask sigsetsize" },
	{ " pselect6 ", "nfds readfds writefds exceptfds timeout sigmask" },
	{ " epoll_create1 ", "flags" },
	{ " epoll_ctl ", "epfd op fd event" },
	{ " epoll_wait ", "epfd events maxevents timeout" },
	{ " epoll_pwait ", "epfd events maxevents timeout sigmask sigsetsize" },

	{ " clock_gettime clock_getres ", "clockid tp" },
	{ " gettimeofday ", "tv tz" },
	{ " nanosleep ", "duration rem" },
	{ " clock_nanosleep ", "clockid flags t remain" },
	{ " getitimer ", "which curr_value" },
	{ " setitimer ", "which new_value old_value" },
	{ " alarm ", "seconds" },

	{ " clone ", "flags stack parent_tid tls child_tid" },
	{ " futex ", "uaddr op val timeout uaddr2 val3" },
	{ " set_tid_address ", "tidptr" },
	{ " set_robust_list ", "head len" },
	{ " sched_getaffinity ", "pid cpusetsize mask" },

	{ " kill ", "pid sig" },
	{ " tkill ", "tid sig" },
	{ " tgkill ", "tgid tid sig" },
	{ " rt_sigaction ", "sig act oldact sigsetsize" },
	{ " rt_sigprocmask ", "how set oldset sigsetsize" },
	{ " rt_sigpending rt_sigsuspend ", "set sigsetsize" },
	{ " rt_sigtimedwait ", "set info timeout sigsetsize" },
	{ " sigaltstack ", "ss old_ss" },
	{ " framewalk_raise_at ", "sig address" },
	{ " framewalk_raise_after ", "sig steps" },
};

static const char *find(const struct signature *list, size_t count,
			const char *call)
{
	for (size_t i = 0; i < count; i++)
		if (strstr(list[i].calls, phrase(" %s ", call)))
			return list[i].parameters;
	return NULL;
}

const char *trace_calls_parameters(const struct isa *isa, const char *call)
{
	const char *own = isa->elf_machine == EM_S390 ?
				  find(on_s390x, COUNT_OF(on_s390x), call) :
				  NULL;

	return own ?: find(everywhere, COUNT_OF(everywhere), call);
}
