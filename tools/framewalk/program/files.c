#include "program/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/elf/elf.h"

/* A file or folder of the host, which the task sees at `path`. */
struct mount {
	const char *path; /* "" for the root */
	const char *host_path; /* with no link in it */
};

struct files {
	const struct files_options *options;
	const char *directory;
	ARRAY(struct mount) mounts; /* the sysroot first */
};

static const char *without_root(const char *path)
{
	return text_equal(path, "/") ? "" : path;
}

/* What follows `folder` in `path`: "" or "/...". NULL if it is not in there. */
static const char *below(const char *path, const char *folder)
{
	size_t length = strlen(without_root(folder));

	return !strncmp(path, folder, length) &&
			       (!path[length] || path[length] == '/') ?
		       path + length :
		       NULL;
}

/* The path from the root, with "." and ".." worked out from its text alone. */
static char *normal_path(const char *directory, const char *path)
{
	char *rest = text_format("%s/%s", *path == '/' ? "" : directory, path);
	char *normal = zeroed(strlen(rest) + 1, 1), *end = normal;

	for (const char *name; (name = strsep(&rest, "/"));) {
		if (text_equal(name, ".."))
			*(end = strrchr(normal, '/') ?: normal) = '\0';
		else if (*name && !text_equal(name, "."))
			end = stpcpy(stpcpy(end, "/"), name);
	}
	return normal;
}

static void add_file(struct files *files, const char *path)
{
	char *real = realpath(path, NULL);
	struct stat status;

	if (!real || stat(real, &status) || access(real, R_OK))
		fail_input("--file %s: %m", path);
	if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
		fail_input("--file %s is neither a file nor a folder", path);
	file_protect(path);
	/* The sysroot may have the same links as the host, such as /lib. */
	*array_add(&files->mounts) = (struct mount){ without_root(real), real };
	*array_add(&files->mounts) =
		(struct mount){ normal_path(files->directory, path), real };
}

struct files *files_open(const struct files_options *options,
			 const struct isa *isa)
{
	struct files *files = zeroed(1, sizeof(*files));
	const char *sysroot = options->sysroot;

	if (sysroot && access(text_format("%s/.", sysroot), R_OK))
		fail_input("--sysroot %s: %m", sysroot);
	words_each(setting, &options->environment)
		if (*setting == '=' || !strchr(setting, '='))
			fail_input("--env needs NAME=VALUE, not '%s'", setting);
	files->options = options;
	/* With no --file, a run does not depend on where it was started. */
	files->directory = options->files.count ? getcwd(NULL, 0) : "/";
	if (!files->directory)
		fail_input("the current directory: %m");
	*array_add(&files->mounts) = (struct mount){
		"",
		file_absolute(
			sysroot ?: text_format("/usr/%s-linux-gnu", isa->name))
	};
	words_each(path, &options->files)
		add_file(files, path);
	return files;
}

const char *files_sysroot(const struct files *files)
{
	return files->options->sysroot ?: files->mounts.item[0].host_path;
}

static bool is_dynamic(const struct program *program)
{
	struct elf elf;

	return !elf_open(&elf, program->image.bytes, program->image.size,
			 NULL) &&
	       elf.loader;
}

bool files_are_wanted(const struct files *files, const struct program *program)
{
	return files->options->sysroot || files->options->files.count ||
	       is_dynamic(program);
}

void files_check_preload(const struct files *files,
			 const struct program *program)
{
	if (files->options->preloads && !is_dynamic(program))
		fail_input(
			"--preload needs a dynamic program, and %s is static",
			program->name);
}

const char *files_program_path(const struct files *files,
			       const struct program *program)
{
	const char *real = program->origin ? realpath(program->origin, NULL) :
					     NULL;
	const char *inside =
		real ? below(real, files->mounts.item[0].host_path) : NULL;

	if (inside)
		return inside;
	return real && files->options->files.count ?
		       real :
		       text_format("/%s", program->name);
}

const char *files_directory(const struct files *files)
{
	return files->directory;
}

/* The innermost mount that holds `path`, and the last of equal ones. */
static const struct mount *mount_of(const struct files *files, const char *path)
{
	const struct mount *found = files->mounts.item;

	array_each(mount, &files->mounts)
		if (below(path, mount->path) &&
		    strlen(mount->path) >= strlen(found->path))
			found = mount;
	return found;
}

char *files_host_path(const struct files *files, const char *path)
{
	const struct mount *mount = mount_of(files, path);

	return text_format("%s%s", mount->host_path,
			   path + strlen(mount->path));
}

/* The firmware asks for no other kind of path, but we do not depend on that. */
static int open_inside(const struct files *files, const char *path,
		       unsigned int flags)
{
	struct open_how how = {
		.flags = flags | O_RDONLY | O_CLOEXEC | O_NONBLOCK,
		.resolve = RESOLVE_NO_SYMLINKS,
	};
	char *normal = normal_path("", path);
	char *host_path = files_host_path(files, normal);
	int fd = (int)syscall(SYS_openat2, AT_FDCWD, host_path, &how,
			      sizeof(how));

	if (fd < 0 && errno == ENOSYS)
		fail_run("a task's files need openat2(), from Linux 5.6 on");
	free(normal);
	free(host_path);
	return fd;
}

enum bundle_status files_read(const struct files *files, const char *path,
			      size_t limit, struct buffer *bytes)
{
	int fd = open_inside(files, path, 0);
	struct stat status;
	ssize_t size = -1;

	*bytes = (struct buffer){ 0 };
	if (fd < 0)
		return BUNDLE_UNREADABLE;
	if (!fstat(fd, &status) && S_ISREG(status.st_mode))
		do
			size = buffer_read(bytes, fd);
		while (size > 0 && bytes->size <= limit);
	close(fd);
	if (!size)
		return BUNDLE_GIVEN;
	bytes->size = 0;
	return size < 0 ? BUNDLE_UNREADABLE : BUNDLE_TOO_LARGE;
}

struct buffer files_read_carried(const struct files *files, const char *path)
{
	const struct buffer *carried = &files->options->carried;
	struct bundle_part rest = { carried->bytes, carried->size };
	struct bundle_answer answer;
	struct buffer bytes = { 0 };

	while (!bytes.size && bundle_take_answer(&rest, &answer))
		if (text_equal(answer.what, BUNDLE_ASK_READ) &&
		    text_equal(answer.path, path))
			buffer_add(&bytes, answer.bytes.bytes,
				   answer.bytes.size);
	return bytes;
}

/* Returns false for a device, a socket or a pipe, which the task does not see. */
static bool describe(struct bundle_entry *entry, int folder, const char *name)
{
	static char target[PATH_MAX];
	struct stat status;
	ssize_t length;

	if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW))
		return false;
	if (S_ISDIR(status.st_mode)) {
		entry->kind = BUNDLE_FOLDER;
		return true;
	}
	if (S_ISREG(status.st_mode)) {
		entry->kind = status.st_mode & 0111 ? BUNDLE_PROGRAM :
						      BUNDLE_FILE;
		entry->size = (uint64_t)status.st_size;
		return true;
	}
	length = readlinkat(folder, name, target, sizeof(target) - 1);
	if (length <= 0)
		return false;
	target[length] = '\0';
	entry->kind = BUNDLE_LINK;
	entry->target = target;
	return true;
}

static void add_entry(const struct files *files, const char *path, int folder,
		      const char *name, struct buffer *entries)
{
	char *inner = text_format("%s/%s", path, name);
	const struct mount *mount = mount_of(files, inner);
	struct bundle_entry entry = { .name = name, .target = "" };
	bool exists = text_equal(mount->path, inner) ?
			      describe(&entry, AT_FDCWD, mount->host_path) :
			      describe(&entry, folder, name);
	char stored[sizeof(uint64_t) + NAME_MAX + 1 + PATH_MAX];

	/* The folders on the way to a --file exist, and hold nothing else. */
	array_each(deeper, &files->mounts) {
		if (!exists && below(deeper->path, inner)) {
			entry.kind = BUNDLE_FOLDER;
			exists = true;
		}
	}
	if (exists && strlen(name) <= NAME_MAX)
		buffer_add(entries, stored, bundle_write_entry(&entry, stored));
	free(inner);
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

enum bundle_status files_list(const struct files *files, const char *path,
			      struct buffer *entries)
{
	int fd = open_inside(files, path, O_DIRECTORY);
	ARRAY(char *) names = { 0 };
	const char *previous = "";
	DIR *folder;

	*entries = (struct buffer){ 0 };
	if (fd < 0 && errno == EACCES)
		return BUNDLE_UNREADABLE;
	folder = fd < 0 ? NULL : fdopendir(fd);
	for (const struct dirent *one; folder && (one = readdir(folder));)
		if (!text_equal(one->d_name, ".") &&
		    !text_equal(one->d_name, ".."))
			*array_add(&names) = text_format("%s", one->d_name);
	path = without_root(path);
	array_each(mount, &files->mounts) {
		const char *rest = below(mount->path, path);

		if (rest && *rest)
			*array_add(&names) = text_before(rest + 1, "/");
	}
	array_sort(&names, compare_names);
	array_each(name, &names) {
		if (!text_equal(*name, previous))
			add_entry(files, path, fd, *name, entries);
		previous = *name;
	}
	array_each(name, &names)
		free(*name);
	free(names.item);
	if (folder)
		closedir(folder);
	return BUNDLE_GIVEN;
}
