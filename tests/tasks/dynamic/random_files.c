/* Makes the calls on files and mappings, with random arguments from the given seed. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define ROUNDS 20000
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PICK(...)  \
	((long[]){ \
		__VA_ARGS__ })[random() % COUNT_OF(((long[]){ __VA_ARGS__ }))]

/* The program needs nothing near here. */
#define ARENA 0x2000000000
#define REPORT_FD 200

/* A letter for each argument: see argument(). */
static const struct {
	long number;
	const char *arguments;
} calls[] = {
	{ SYS_openat, "dpon" },	    { SYS_openat, "dpon" },
	{ SYS_close, "d" },	    { SYS_read, "das" },
	{ SYS_write, "das" },	    { SYS_readv, "dvn" },
	{ SYS_writev, "dvn" },	    { SYS_pread64, "dass" },
	{ SYS_pwrite64, "dass" },   { SYS_lseek, "dsn" },
	{ SYS_ftruncate, "ds" },    { SYS_fsync, "d" },
	{ SYS_getdents64, "das" },  { SYS_dup3, "ddo" },
	{ SYS_fcntl, "dna" },	    { SYS_ioctl, "dsa" },
	{ SYS_fstat, "da" },	    { SYS_newfstatat, "dpas" },
	{ SYS_faccessat, "dpn" },   { SYS_readlinkat, "dpas" },
	{ SYS_mkdirat, "dps" },	    { SYS_unlinkat, "dpu" },
	{ SYS_renameat2, "dpdpu" }, { SYS_chdir, "p" },
	{ SYS_statx, "dpssa" },	    { SYS_fchmod, "ds" },
	{ SYS_fchmodat, "dps" },    { SYS_fchdir, "d" },
	{ SYS_umask, "s" },	    { SYS_getcwd, "as" },
	{ SYS_uname, "a" },	    { SYS_prlimit64, "nnaa" },
	{ SYS_getrandom, "asn" },   { SYS_mmap, "asnmds" },
	{ SYS_mmap, "asnmds" },	    { SYS_munmap, "as" },
	{ SYS_mprotect, "asn" },    { SYS_mremap, "assna" },
	{ SYS_madvise, "asn" },
};

static char long_name[300], long_path[5000];
static long parts[16];

static long argument(char kind)
{
	switch (kind) {
	case 'd':
		return PICK(AT_FDCWD, AT_FDCWD, 3, 3, 4, 4, 5, 6, 255, 256, -1);
	case 'p':
		return PICK((long)"a", (long)"b", (long)"a/b", (long)"a/b/",
			    (long)"..", (long)".", (long)"/", (long)"",
			    (long)"/lib/libm.so.6", (long)"/lib", (long)"/tmp",
			    (long)"/dev/zero", (long)"/proc/self/maps",
			    (long)"/proc/self/exe", (long)long_name,
			    (long)long_path, argument('a'));
	case 'o':
		return PICK(0, O_RDWR, O_RDWR | O_CREAT, O_RDWR | O_TRUNC,
			    O_WRONLY | O_APPEND, O_DIRECTORY, -1);
	case 'a':
		if (random() % 5)
			return ARENA + random() % 40 * 4096 + !(random() % 9);
		return PICK(0x80200000, 0x3ffffff000, 1L << 38, -4096, -1);
	case 's':
		return PICK(0, 0, 1, 100, 4096, 4096, 4097, 40960, 1L << 38,
			    1L << 62, ~0UL >> 1, -4096, -1);
	case 'm':
		return PICK(0x32, 0x32, 0x12, 0x12, 0x11, 0x100002, 0x4032, -1);
	case 'u':
		return PICK(0, 0, 1, AT_REMOVEDIR);
	case 'v':
		for (size_t i = 0; i < COUNT_OF(parts); i++)
			parts[i] = argument("as"[i % 2]);
		return PICK((long)parts, (long)parts, -1);
	default:
		return random() % 8;
	}
}

int main(int argc, char **argv)
{
	long failed = 0;

	srandom(atoi(argv[argc - 1]));
	memset(long_name, 'x', sizeof(long_name) - 1);
	memset(long_path, '/', sizeof(long_path) - 1);
	dup2(1, REPORT_FD);
	for (int i = 0; i < ROUNDS; i++) {
		size_t which = random() % COUNT_OF(calls);
		long a[6] = { 0 };

		for (int k = 0; calls[which].arguments[k]; k++)
			a[k] = argument(calls[which].arguments[k]);
#ifdef __s390x__
		if (calls[which].number == SYS_mmap) {
			failed += syscall(SYS_mmap, a) == -1;
			continue;
		}
#endif
		failed += syscall(calls[which].number, a[0], a[1], a[2], a[3],
				  a[4], a[5]) == -1;
	}
	dprintf(REPORT_FD, "%ld of %d failed\n", failed, ROUNDS);
	return 0;
}
