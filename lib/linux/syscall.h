/*
 * System calls, with Linux's numbers, meanings and errors. To add one, write its
 * function in the file of its family, and give it a row in syscall.c.
 */
#ifndef SYSCALL_H
#define SYSCALL_H

#include "lib/linux/errors.h"
#include "lib/task/call.h"

#define EM_RISCV 243

#define STDIN 0
#define STDOUT 1
#define STDERR 2

#define NANOSECONDS UINT64_C(1000000000)

/* Serves one kind of call. Returns its result, or minus an error number. */
typedef int64_t syscall_server(struct task *task, const uint64_t *argument);

struct syscall {
	const char *name;
	int number; /* on this ISA */
	syscall_server *serve;
};

/* A number that is not served gives the call "unknown", which fails. */
const struct syscall *syscall_find(uint64_t number);

/* Whether the task gets a result from it. */
bool syscall_returns(const struct syscall *syscall);

/* file.c */
syscall_server serve_close, serve_dup, serve_dup2, serve_dup3, serve_fcntl,
	serve_ioctl;

/* calls_file.c */
syscall_server serve_read, serve_write, serve_readv, serve_writev, serve_pread,
	serve_pwrite, serve_lseek, serve_ftruncate, serve_fsync,
	serve_getdents64;

/* calls_path.c */
syscall_server serve_openat, serve_mkdirat, serve_unlinkat, serve_renameat2,
	serve_chdir, serve_fchdir, serve_getcwd, serve_umask;

/* calls_stat.c */
syscall_server serve_fstat, serve_newfstatat, serve_statx, serve_faccessat,
	serve_readlinkat, serve_fchmod, serve_fchmodat;

/* calls_older.c */
syscall_server serve_open, serve_creat, serve_access, serve_stat, serve_lstat,
	serve_chmod, serve_readlink, serve_mkdir, serve_unlink, serve_rmdir,
	serve_rename, serve_renameat;

/* calls_memory.c */
syscall_server serve_brk, serve_mmap, serve_old_mmap, serve_munmap,
	serve_mprotect, serve_mremap, serve_madvise, serve_riscv_flush_icache;

/* calls_system.c */
syscall_server serve_sysinfo, serve_getrandom, serve_uname, serve_getuid,
	serve_prlimit64, serve_getrlimit;

/* calls_time.c */
syscall_server serve_clock_gettime, serve_clock_getres, serve_gettimeofday,
	serve_nanosleep, serve_clock_nanosleep, serve_getitimer,
	serve_setitimer, serve_alarm, serve_times, serve_getrusage;

/* pipe.c, calls_poll.c and calls_epoll.c */
syscall_server serve_pipe, serve_pipe2, serve_eventfd2, serve_poll, serve_ppoll,
	serve_pselect6, serve_epoll_create1, serve_epoll_ctl, serve_epoll_wait,
	serve_epoll_pwait;

/* calls_thread.c */
syscall_server serve_clone, serve_s390x_clone, serve_exit, serve_exit_group,
	serve_getpid, serve_getpgid, serve_gettid, serve_set_tid_address,
	serve_sched_yield, serve_sched_getaffinity;

/* calls_futex.c */
syscall_server serve_futex, serve_set_robust_list;

/* The running thread exits: tells those that wait for it, or for its mutexes. */
void futex_release_thread(struct task *task);

/* calls_signal.c */
syscall_server serve_kill, serve_tkill, serve_tgkill, serve_rt_sigaction,
	serve_rt_sigprocmask, serve_rt_sigpending, serve_sigaltstack,
	serve_pause, serve_rt_sigsuspend, serve_rt_sigtimedwait,
	serve_rt_sigreturn, serve_sigreturn, serve_raise_at, serve_raise_after;

#endif
