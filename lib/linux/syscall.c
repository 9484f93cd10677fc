/* The table of system calls. docs/reference/system-calls.md describes them. */
#include "lib/linux/syscall.h"

#include "lib/base/bytes.h"

#define NUMBER(riscv64, s390x) \
	(CPU_ELF_MACHINE == EM_RISCV ? (riscv64) : (s390x))
#define NONE (-1)

static const struct syscall syscalls[] = {
	{ "read", NUMBER(63, 3), serve_read },
	{ "write", NUMBER(64, 4), serve_write },
	{ "writev", NUMBER(66, 146), serve_writev },
	{ "brk", NUMBER(214, 45), serve_brk },
	{ "mmap", NUMBER(222, NONE), serve_mmap },
	{ "mmap", NUMBER(NONE, 90), serve_old_mmap },
	{ "munmap", NUMBER(215, 91), serve_munmap },
	{ "mprotect", NUMBER(226, 125), serve_mprotect },
	{ "mremap", NUMBER(216, 163), serve_mremap },
	{ "madvise", NUMBER(233, 219), serve_madvise },
	{ "riscv_flush_icache", NUMBER(259, NONE), serve_riscv_flush_icache },
	{ "clock_gettime", NUMBER(113, 260), serve_clock_gettime },
	{ "gettimeofday", NUMBER(169, 78), serve_gettimeofday },
	{ "clock_getres", NUMBER(114, 261), serve_clock_getres },
	{ "nanosleep", NUMBER(101, 162), serve_nanosleep },
	{ "clock_nanosleep", NUMBER(115, 262), serve_clock_nanosleep },
	{ "getitimer", NUMBER(102, 105), serve_getitimer },
	{ "setitimer", NUMBER(103, 104), serve_setitimer },
	{ "alarm", NUMBER(NONE, 27), serve_alarm },
	{ "times", NUMBER(153, 43), serve_times },
	{ "getrusage", NUMBER(165, 77), serve_getrusage },
	{ "pipe", NUMBER(NONE, 42), serve_pipe },
	{ "pipe2", NUMBER(59, 325), serve_pipe2 },
	{ "eventfd2", NUMBER(19, 323), serve_eventfd2 },
	{ "poll", NUMBER(NONE, 168), serve_poll },
	{ "ppoll", NUMBER(73, 302), serve_ppoll },
	{ "pselect6", NUMBER(72, 301), serve_pselect6 },
	{ "epoll_create1", NUMBER(20, 327), serve_epoll_create1 },
	{ "epoll_ctl", NUMBER(21, 250), serve_epoll_ctl },
	{ "epoll_wait", NUMBER(NONE, 251), serve_epoll_wait },
	{ "epoll_pwait", NUMBER(22, 312), serve_epoll_pwait },
	{ "clone", NUMBER(220, NONE), serve_clone },
	{ "clone", NUMBER(NONE, 120), serve_s390x_clone },
	{ "exit", NUMBER(93, 1), serve_exit },
	{ "exit_group", NUMBER(94, 248), serve_exit_group },
	{ "getpid", NUMBER(172, 20), serve_getpid },
	{ "getppid", NUMBER(173, 64), serve_getuid },
	{ "getpgid", NUMBER(155, 132), serve_getpgid },
	{ "getpgrp", NUMBER(NONE, 65), serve_getpid },
	{ "gettid", NUMBER(178, 236), serve_gettid },
	{ "set_tid_address", NUMBER(96, 252), serve_set_tid_address },
	{ "sched_yield", NUMBER(124, 158), serve_sched_yield },
	{ "sched_getaffinity", NUMBER(123, 240), serve_sched_getaffinity },
	{ "futex", NUMBER(98, 238), serve_futex },
	{ "set_robust_list", NUMBER(99, 304), serve_set_robust_list },
	{ "sysinfo", NUMBER(179, 116), serve_sysinfo },
	{ "getrandom", NUMBER(278, 349), serve_getrandom },
	{ "kill", NUMBER(129, 37), serve_kill },
	{ "tkill", NUMBER(130, 237), serve_tkill },
	{ "tgkill", NUMBER(131, 241), serve_tgkill },
	{ "rt_sigaction", NUMBER(134, 174), serve_rt_sigaction },
	{ "rt_sigprocmask", NUMBER(135, 175), serve_rt_sigprocmask },
	{ "rt_sigpending", NUMBER(136, 176), serve_rt_sigpending },
	{ "pause", NUMBER(NONE, 29), serve_pause },
	{ "rt_sigsuspend", NUMBER(133, 179), serve_rt_sigsuspend },
	{ "rt_sigtimedwait", NUMBER(137, 177), serve_rt_sigtimedwait },
	{ "sigaltstack", NUMBER(132, 186), serve_sigaltstack },
	{ "rt_sigreturn", NUMBER(139, 173), serve_rt_sigreturn },
	{ "sigreturn", NUMBER(NONE, 119), serve_sigreturn },
	{ "openat", NUMBER(56, 288), serve_openat },
	{ "close", NUMBER(57, 6), serve_close },
	{ "readv", NUMBER(65, 145), serve_readv },
	{ "pread64", NUMBER(67, 180), serve_pread },
	{ "pwrite64", NUMBER(68, 181), serve_pwrite },
	{ "lseek", NUMBER(62, 19), serve_lseek },
	{ "ftruncate", NUMBER(46, 93), serve_ftruncate },
	{ "fsync", NUMBER(82, 118), serve_fsync },
	{ "fdatasync", NUMBER(83, 148), serve_fsync },
	{ "fadvise64", NUMBER(223, 253), serve_fsync },
	{ "getdents64", NUMBER(61, 220), serve_getdents64 },
	{ "dup", NUMBER(23, 41), serve_dup },
	{ "dup2", NUMBER(NONE, 63), serve_dup2 },
	{ "dup3", NUMBER(24, 326), serve_dup3 },
	{ "fcntl", NUMBER(25, 55), serve_fcntl },
	{ "ioctl", NUMBER(29, 54), serve_ioctl },
	{ "fstat", NUMBER(80, 108), serve_fstat },
	{ "newfstatat", NUMBER(79, 293), serve_newfstatat },
	{ "statx", NUMBER(291, 379), serve_statx },
	{ "fchmod", NUMBER(52, 94), serve_fchmod },
	{ "fchmodat", NUMBER(53, 299), serve_fchmodat },
	{ "umask", NUMBER(166, 60), serve_umask },
	{ "faccessat", NUMBER(48, 300), serve_faccessat },
	{ "readlinkat", NUMBER(78, 298), serve_readlinkat },
	{ "mkdirat", NUMBER(34, 289), serve_mkdirat },
	{ "unlinkat", NUMBER(35, 294), serve_unlinkat },
	{ "renameat2", NUMBER(276, 347), serve_renameat2 },
	{ "chdir", NUMBER(49, 12), serve_chdir },
	{ "fchdir", NUMBER(50, 133), serve_fchdir },
	{ "getcwd", NUMBER(17, 183), serve_getcwd },
	{ "open", NUMBER(NONE, 5), serve_open },
	{ "creat", NUMBER(NONE, 8), serve_creat },
	{ "access", NUMBER(NONE, 33), serve_access },
	{ "stat", NUMBER(NONE, 106), serve_stat },
	{ "lstat", NUMBER(NONE, 107), serve_lstat },
	{ "chmod", NUMBER(NONE, 15), serve_chmod },
	{ "readlink", NUMBER(NONE, 85), serve_readlink },
	{ "mkdir", NUMBER(NONE, 39), serve_mkdir },
	{ "unlink", NUMBER(NONE, 10), serve_unlink },
	{ "rmdir", NUMBER(NONE, 40), serve_rmdir },
	{ "rename", NUMBER(NONE, 38), serve_rename },
	{ "renameat", NUMBER(NONE, 295), serve_renameat },
	{ "uname", NUMBER(160, 122), serve_uname },
	{ "getuid", NUMBER(174, 199), serve_getuid },
	{ "geteuid", NUMBER(175, 201), serve_getuid },
	{ "getgid", NUMBER(176, 200), serve_getuid },
	{ "getegid", NUMBER(177, 202), serve_getuid },
	{ "prlimit64", NUMBER(261, 334), serve_prlimit64 },
	{ "getrlimit", NUMBER(163, 191), serve_getrlimit },
	/* Our own two calls have numbers far from Linux's. */
	{ "framewalk_raise_at", 0x4657, serve_raise_at },
	{ "framewalk_raise_after", 0x4658, serve_raise_after },
};

static int64_t serve_unknown(struct task *task, const uint64_t *argument)
{
	(void)task;
	(void)argument;
	return -ENOSYS;
}

const struct syscall *syscall_find(uint64_t number)
{
	static const struct syscall unknown = { "unknown", NONE,
						serve_unknown };

	for (size_t i = 0; i < COUNT_OF(syscalls); i++)
		if (syscalls[i].number != NONE &&
		    (uint64_t)syscalls[i].number == number)
			return &syscalls[i];
	return &unknown;
}

bool syscall_returns(const struct syscall *syscall)
{
	return syscall->serve != serve_exit &&
	       syscall->serve != serve_exit_group &&
	       syscall->serve != serve_rt_sigreturn &&
	       syscall->serve != serve_sigreturn;
}
