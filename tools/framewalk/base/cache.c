#include "base/cache.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/cleanup.h"

#define LARGEST ((size_t)1 << 30)

/* As the XDG Base Directory Specification has it. NULL if there is no folder. */
static char *path_of(const char *name)
{
	const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");

	if (cache && *cache == '/')
		return text_format("%s/framewalk/%s", cache, name);
	if (home && *home == '/')
		return text_format("%s/.cache/framewalk/%s", home, name);
	return NULL;
}

struct buffer cache_read(const char *name)
{
	char *path = path_of(name);
	int fd = path ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
	struct buffer contents = { 0 };
	struct stat file;

	free(path);
	if (fd < 0)
		return contents;
	if (!fstat(fd, &file) && S_ISREG(file.st_mode) &&
	    (size_t)file.st_size <= LARGEST)
		while (buffer_read(&contents, fd) > 0)
			;
	close(fd);
	return contents;
}

static void make_parents(char *path)
{
	for (char *slash = path; (slash = strchr(slash + 1, '/'));
	     *slash = '/') {
		*slash = '\0';
		mkdir(path, 0700);
	}
}

/* A write past `ulimit -f` must only fail, and not end the command. */
static bool write_and_close(int fd, const struct buffer *bytes)
{
	sighandler_t before = signal(SIGXFSZ, SIG_IGN);
	ssize_t written = write(fd, bytes->bytes, bytes->size);

	signal(SIGXFSZ, before);
	return !close(fd) && (size_t)written == bytes->size;
}

void cache_write(const char *name, const struct buffer *bytes)
{
	char *path = path_of(name), *draft;
	int fd;

	if (!path)
		return;
	make_parents(path);
	draft = text_format("%s.XXXXXX", path);
	fd = mkostemp(draft, O_CLOEXEC);
	if (fd >= 0) {
		cleanup_add_path(draft);
		if (write_and_close(fd, bytes))
			rename(draft, path);
	}
	free(draft);
	free(path);
}
