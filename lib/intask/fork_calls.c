/* The system calls that a fork may make: those that can change only the fork. */
#include "lib/base/pool.h"
#include "lib/intask/fork.h"
#include "lib/linux/syscall.h"

/* A loader takes two files with one inode number for the same library. */
#define FIRST_INODE (1u << 30)

static syscall_server *const harmless[] = {
	serve_brk,
	serve_mmap,
	serve_old_mmap,
	serve_munmap,
	serve_mprotect,
	serve_madvise,
	serve_open,
	serve_openat,
	serve_close,
	serve_pipe,
	serve_pipe2,
	serve_read,
	serve_readv,
	serve_pread,
	serve_write,
	serve_writev,
	serve_lseek,
	serve_fcntl,
	serve_ioctl,
	serve_getdents64,
	serve_fstat,
	serve_stat,
	serve_lstat,
	serve_newfstatat,
	serve_statx,
	serve_access,
	serve_faccessat,
	serve_readlink,
	serve_readlinkat,
	serve_getcwd,
	serve_futex,
	serve_sched_yield,
	serve_sched_getaffinity,
	serve_nanosleep,
	serve_clock_nanosleep,
	serve_clock_gettime,
	serve_gettimeofday,
	serve_rt_sigprocmask,
	serve_rt_sigaction,
	serve_sigaltstack,
	serve_getpid,
	serve_gettid,
	serve_getuid,
	serve_getrlimit,
	serve_prlimit64,
	serve_getrandom,
	serve_sysinfo,
	serve_uname,
};

/* It has a tree of its own, since exploring the task's would renumber its files. */
void fork_files_init(struct fork *fork)
{
	const struct task *task = fork->task;
	const char *program = task->program.path ?: "/";
	const char *folder = tree_path(task->tree.current) ?: "/";
	size_t first = strlen(program) + 1, size = first + strlen(folder) + 1;
	char *paths = memcpy(pool_take(size), program, first);

	memcpy(paths + first, folder, size - first);
	fork->copy.tree.serial = FIRST_INODE;
	tree_init(&fork->copy,
		  &(struct bundle){ .elf = { task->program.elf.bytes,
					     task->program.elf.size },
				    .paths = { paths, size } });
	fork->tree = fork->copy.tree;
}

/* The task's descriptors stay taken, but lead to /dev/null. */
void fork_files_begin(struct fork *fork)
{
	struct task *copy = &fork->copy;

	fork->inherited = (struct file){ .ops = &file_null,
					 .flags = O_RDWR,
					 .references = UINT32_MAX / 2 };
	for (size_t fd = 0; fd < FILE_MAX_OPEN; fd++)
		if (copy->descriptors.file[fd])
			copy->descriptors.file[fd] = &fork->inherited;
	copy->descriptors.epolls = NULL;
	copy->tree = fork->tree;
	copy->input.size = 0;
	copy->has_read = true;
}

void fork_files_end(struct fork *fork)
{
	for (size_t fd = 0; fd < FILE_MAX_OPEN; fd++)
		if (fork->copy.descriptors.file[fd])
			file_close(&fork->copy, fd);
	fork->tree = fork->copy.tree;
}

static bool is_harmless(syscall_server *serve)
{
	for (size_t i = 0; i < COUNT_OF(harmless); i++)
		if (harmless[i] == serve)
			return true;
	return false;
}

static bool opens_to_write(const struct thread_call *call)
{
	syscall_server *serve = call->kind->serve;

	return (serve == serve_open || serve == serve_openat) &&
	       call->argument[serve == serve_open ? 1 : 2] &
		       (O_ACCMODE | O_CREAT | O_TRUNC);
}

const char *fork_serve(struct fork *fork, uint64_t number)
{
	struct task *copy = &fork->copy;
	struct thread_call *call = call_note(copy, number);
	syscall_server *serve = call->kind->serve;
	int64_t result;

	if (serve == serve_exit || serve == serve_exit_group)
		return "it ended the task";
	if (serve == serve_kill || serve == serve_tkill ||
	    serve == serve_tgkill)
		return "it sent a signal, as abort() does";
	if (serve == serve_mprotect)
		fork_return_borrowed(fork);
	if (!is_harmless(serve))
		result = -ENOSYS;
	else if (opens_to_write(call))
		result = -EACCES;
	else
		result = serve(copy, call->argument);
	if (result == CALL_WAITS)
		return serve == serve_futex ? "it blocked on a lock" :
					      "it blocked in a system call";
	copy->context.regs.reg[CPU_ARGUMENT] = (uint64_t)result;
	return NULL;
}
