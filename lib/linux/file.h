/* Open files, and the descriptors by which a task knows them. */
#ifndef FILE_H
#define FILE_H

#include "lib/linux/tree.h"

#define FILE_MAX_OPEN 256

#define O_ACCMODE 03u
#define O_RDONLY 00u
#define O_WRONLY 01u
#define O_RDWR 02u
#define O_CREAT 0100u
#define O_EXCL 0200u
#define O_TRUNC 01000u
#define O_APPEND 02000u
#define O_NONBLOCK 04000u
#define O_DIRECTORY 0200000u
#define O_NOFOLLOW 0400000u
#define O_CLOEXEC 02000000u
#define O_TMPFILE 020000000u

struct file {
	const struct file_ops *ops;
	unsigned int flags;
	unsigned int references; /* the descriptors that lead to it */
	void *data; /* its kind's own */
	struct node *node; /* NULL unless it was opened by a path */
	uint64_t position;
};

/* Moves up to `size` bytes. Returns how many, or minus an error number. */
typedef int64_t file_mover(struct task *task, struct file *file,
			   uint64_t address, uint64_t size);

/* A kind of file. Any function may be NULL. */
struct file_ops {
	uint32_t mode; /* for fstat, unless the file has a node */
	file_mover *read, *write;
	unsigned int (*ready)(
		struct file *file); /* poll's bits; NULL for always */
	void (*close)(struct task *task, struct file *file);
};

struct descriptors {
	struct file *file[FILE_MAX_OPEN];
	bool closes_on_exec[FILE_MAX_OPEN]; /* only remembered: there is no exec */
	struct epoll *epolls; /* open or spare */
};

/* Opens the three standard streams. */
void file_init(struct task *task);

/* NULL if the descriptor is not open. Only its low 32 bits count, as in Linux. */
struct file *file_of(const struct task *task, uint64_t fd);

/* These return the descriptor, or minus an error number. */
int64_t file_open(struct task *task, const struct file_ops *ops,
		  unsigned int flags, void *data);
int64_t file_duplicate(struct task *task, struct file *file, uint32_t lowest,
		       unsigned int flags);

int64_t file_close(struct task *task, uint64_t fd);

/* From file_devices.c. The list ends with a NULL path. */
extern const struct file_device {
	const char *path;
	const struct file_ops *ops;
} file_devices[];
extern const struct file_ops file_stdin, file_stdout, file_stderr, file_null;

/* Gives the task's next random bytes. It needs no file. */
file_mover file_read_random;

/* From file_regular.c: a file of the tree. */
extern const struct file_ops file_regular;

/* Brings /proc/self/maps up to date. Returns 0, or minus an error number. */
int file_write_maps(struct task *task);

#endif
