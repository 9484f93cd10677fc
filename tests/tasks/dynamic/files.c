/* Works on files in the current folder, which holds `given`, and prints each result. */
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#define SHOW(call) show(#call, (long)(call))

static char text[64];

static void show(const char *call, long result)
{
	printf("%s = %ld %s [%s]\n", call, result,
	       result < 0 ? strerror(errno) : "", text);
	memset(text, 0, sizeof(text));
}

static long size_of(const char *path)
{
	struct stat status;

	return stat(path, &status) ?: status.st_size;
}

static void list(const char *path)
{
	struct dirent **entries;
	int count = scandir(path, &entries, NULL, alphasort);

	for (int i = 0; i < count; i++)
		printf("%s/%s %d\n", path, entries[i]->d_name,
		       entries[i]->d_type);
}

static void read_given(void)
{
	struct iovec parts[] = { { text, 2 }, { text + 2, 3 } };
	int fd = open("given/inner/../link", O_RDONLY);
	char *shown =
		mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE, fd, 0);

	SHOW(readv(fd, parts, 2));
	SHOW(pread(fd, text, 4, 1));
	SHOW(lseek(fd, -3, SEEK_END));
	SHOW(read(dup(fd), text, 60));
	SHOW(read(fd, text, 60));
	SHOW(write(fd, "x", 1));
	SHOW(lseek(fd, -99, SEEK_CUR));
	SHOW(isatty(fd));
	SHOW(strlen(shown));
	shown[0] = '!';
	SHOW(pread(fd, text, 4, 0));
	SHOW(madvise(shown, 4096, MADV_DONTNEED) ?: shown[0]);
	SHOW(readlink("given/link", text, 60));
	SHOW(readlink("given/text", text, 60));
	SHOW(open("given/link", O_RDONLY | O_NOFOLLOW));
	SHOW(open("given/loop", O_RDONLY));
	SHOW(open("given/text/", O_RDONLY));
	SHOW(open("given/absent/text", O_RDONLY));
	SHOW(open("given", O_WRONLY));
	SHOW(read(open("given", O_RDONLY), text, 1));
	SHOW(access("given/text", X_OK));
	list("given");
}

static void change(void)
{
	int fd = open("given/text", O_WRONLY | O_APPEND);

	SHOW(write(fd, "more", 4));
	SHOW(size_of("given/link"));
	SHOW(mkdir("made", 0777));
	SHOW(mkdir("made", 0777));
	fd = open("made/new", O_RDWR | O_CREAT | O_EXCL, 0666);
	SHOW(open("made/new", O_RDWR | O_CREAT | O_EXCL, 0666));
	SHOW(pwrite(fd, "far", 3, 10000));
	SHOW(pread(fd, text, 60, 9999) + text[0]);
	SHOW(ftruncate(fd, 2) ?: size_of("made/new"));
	SHOW(rename("given/text", "made/new"));
	SHOW(size_of("made/new"));
	SHOW(size_of("given/link"));
	SHOW(rmdir("made"));
	SHOW(rename("made", "made/inside"));
	SHOW(rename("made", "moved"));
	SHOW(chdir("moved") ?: unlink("new"));
	SHOW(chdir("..") ?: rmdir("moved"));
	SHOW(dup2(fd, 40) + fcntl(40, F_GETFD));
	SHOW(close(40) + close(40));
	list("given");
}

static long mode_of(const char *path)
{
	struct statx status;

	return statx(AT_FDCWD, path, 0, STATX_BASIC_STATS, &status) ?:
		       status.stx_mode + (status.stx_size << 16) *
						 S_ISREG(status.stx_mode);
}

static void change_modes(void)
{
	int here = open(".", O_RDONLY), fd;

	umask(027);
	SHOW(umask(007));
	fd = open("modes", O_WRONLY | O_CREAT, 0666);
	SHOW(write(fd, "abc", 3) + mode_of("modes"));
	SHOW(fchmod(fd, 0700) ?: mode_of("modes"));
	SHOW(chmod("modes", 0400) ?: access("modes", X_OK));
	SHOW(mode_of("absent"));
	SHOW(fchdir(fd));
	SHOW(chdir("given") ?: fchdir(here) ?: unlink("modes"));
}

int main(void)
{
	read_given();
	change();
	change_modes();
	SHOW(read(open("/dev/null", O_RDWR), text, 9));
	SHOW(read(open("/dev/zero", O_RDONLY), text, 9));
	return 0;
}
