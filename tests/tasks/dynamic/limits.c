/* Asks for more and more of what its argument names, and prints how much it got. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define MEGABYTE (1 << 20)

static char *map(long size, int protection)
{
	return mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void touch(char *pages)
{
	for (int at = 0; at < MEGABYTE; at += 4096)
		pages[at] = 1;
}

int main(int argc, char **argv)
{
	const char *what = argv[argc - 1];
	long count = 0;

	if (!strcmp(what, "files")) {
		while (open("/dev/null", O_RDONLY) >= 0)
			count++;
	} else if (!strcmp(what, "mappings")) {
		while (map(4096, count % 2 ? PROT_READ : PROT_NONE) !=
		       MAP_FAILED)
			count++;
	} else if (!strcmp(what, "bytes")) {
		int fd = creat("/tmp/large", 0666);

		while (!ftruncate(fd, (count + 1) * MEGABYTE))
			count++;
	} else {
		/* With "reuse", more than all RAM goes through its hands. */
		for (errno = 0; count < 600; count++) {
			char *pages = map(MEGABYTE, PROT_READ | PROT_WRITE);

			touch(pages);
			if (!strcmp(what, "reuse"))
				munmap(pages, MEGABYTE);
		}
	}
	printf("%ld %s\n", count, strerror(errno));
	return 0;
}
