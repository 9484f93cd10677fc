/* The system calls that open, make, move and remove files by their paths. */
#include "lib/linux/file.h"
#include "lib/linux/path.h"
#include "lib/linux/syscall.h"

#define RENAME_NOREPLACE 1u

static char path[TREE_MAX_PATH]; /* the last that was walked */

static int read_path(const struct task *task, uint64_t address)
{
	for (size_t i = 0; i < sizeof(path); i++) {
		if (!task_read(task, address + i, &path[i], 1))
			return -EFAULT;
		if (!path[i])
			return 0;
	}
	return -ENAMETOOLONG;
}

int path_walk(struct task *task, const uint64_t at[2], bool follows,
	      struct tree_place *place)
{
	struct node *folder = task->tree.current;
	int error = read_path(task, at[1]);

	if (error)
		return error;
	if (*path != '/' && (int)at[0] != (int)AT_FDCWD) {
		const struct file *file = file_of(task, at[0]);

		if (!file || !file->node)
			return file ? -ENOTDIR : -EBADF;
		folder = file->node;
	}
	return tree_walk(task, folder, path, follows, place);
}

int path_find(struct task *task, const uint64_t at[2], bool follows,
	      struct node **node)
{
	struct tree_place place = { 0 };
	int error = path_walk(task, at, follows, &place);

	*node = place.node;
	return error ?: place.node ? 0 : -ENOENT;
}

int64_t serve_umask(struct task *task, const uint64_t *argument)
{
	uint32_t old = task->tree.umask;

	task->tree.umask = argument[0] & S_PERMISSIONS;
	return old;
}

static uint32_t masked(const struct task *task, uint64_t mode)
{
	return mode & S_PERMISSIONS & ~task->tree.umask;
}

static void log_missing(struct task *task)
{
	task_log_missing(task, path);
}

static int prepare_open(struct task *task, struct node *node, uint32_t flags)
{
	bool writes = flags & O_ACCMODE;
	int error;

	if (node_is(node, S_IFLNK))
		return -ELOOP;
	if (node_is(node, S_IFDIR))
		return writes || flags & O_CREAT ? -EISDIR : 0;
	if (flags & O_DIRECTORY)
		return -ENOTDIR;
	if (node == task->tree.maps)
		return writes ? -EACCES : file_write_maps(task);
	error = tree_fetch(task, node);
	if (!error && !node->device && flags & O_TRUNC)
		error = tree_resize(task, node, 0);
	return error;
}

static int find_or_create(struct task *task, const uint64_t *argument,
			  struct tree_place *place)
{
	uint32_t flags = (uint32_t)argument[2];
	bool must_create = flags & O_CREAT && flags & O_EXCL;
	int error = path_walk(task, argument,
			      !(flags & O_NOFOLLOW) && !must_create, place);

	if (error || place->node)
		return error ?: must_create ? -EEXIST : 0;
	if (!(flags & O_CREAT))
		return -ENOENT;
	if (place->wants_folder)
		return -EISDIR;
	return tree_create(task, place, S_IFREG | masked(task, argument[3]));
}

int64_t serve_openat(struct task *task, const uint64_t *argument)
{
	uint32_t flags = (uint32_t)argument[2];
	struct tree_place place;
	int64_t fd;
	int error;

	if (flags & O_TMPFILE)
		return -EOPNOTSUPP;
	error = find_or_create(task, argument, &place);
	if (error == -ENOENT && task->notes.is_loading)
		call_unobserved(task, log_missing);
	error = error ?: prepare_open(task, place.node, flags);
	if (error)
		return error;
	fd = file_open(task, place.node->device ?: &file_regular, flags, NULL);
	if (fd >= 0)
		file_of(task, (uint64_t)fd)->node = place.node;
	return fd;
}

int64_t serve_mkdirat(struct task *task, const uint64_t *argument)
{
	uint32_t mode = S_IFDIR | masked(task, argument[2]);
	struct tree_place place;
	int error = path_walk(task, argument, false, &place);

	return error ?: place.node ? -EEXIST : tree_create(task, &place, mode);
}

/* "/", "." and ".." name a folder, but not an entry that could be changed. */
static bool is_entry(const struct tree_place *place)
{
	return *place->name && strcmp(place->name, ".") != 0 &&
	       strcmp(place->name, "..") != 0;
}

static int check_removal(struct task *task, struct node *node, bool as_folder)
{
	if (node_is(node, S_IFDIR) != as_folder)
		return as_folder ? -ENOTDIR : -EISDIR;
	if (!as_folder)
		return 0;
	return tree_fetch(task, node) ?: node->entries ? -ENOTEMPTY : 0;
}

int64_t serve_unlinkat(struct task *task, const uint64_t *argument)
{
	uint32_t flags = (uint32_t)argument[2];
	struct tree_place place;
	int error = path_walk(task, argument, false, &place);

	if (error || !place.node)
		return error ?: -ENOENT;
	if (flags & ~AT_REMOVEDIR || !is_entry(&place))
		return -EINVAL;
	/* The folder's list must not come later, and bring the entry back. */
	error = tree_fetch(task, place.folder) ?:
			check_removal(task, place.node, flags);
	if (!error)
		tree_remove(place.node);
	return error;
}

static int check_move(struct task *task, const struct tree_place *from,
		      const struct tree_place *to)
{
	bool is_folder = node_is(from->node, S_IFDIR);

	if (!is_entry(from) || !is_entry(to))
		return -EBUSY;
	/* What is pending in it could no longer be asked for by its path. */
	if (is_folder && from->node->is_hosts)
		return -EXDEV;
	for (const struct node *up = to->folder; up != up->parent;
	     up = up->parent)
		if (up == from->node)
			return -EINVAL;
	return tree_fetch(task, from->folder)	    ?:
		       tree_fetch(task, from->node) ?:
		       to->node ? check_removal(task, to->node, is_folder) :
				  0;
}

int64_t serve_renameat2(struct task *task, const uint64_t *argument)
{
	uint32_t flags = (uint32_t)argument[4];
	struct tree_place from, to;
	int error = path_walk(task, argument, false, &from) ?:
			    path_walk(task, argument + 2, false, &to);

	if (error || !from.node)
		return error ?: -ENOENT;
	if (flags & ~RENAME_NOREPLACE)
		return -EINVAL;
	if (to.node && flags)
		return -EEXIST;
	if (to.node == from.node)
		return 0;
	error = check_move(task, &from, &to) ?: tree_move(task, from.node, &to);
	/* Of two entries with one name, this finds the older. */
	if (!error && to.node)
		tree_remove(to.node);
	return error;
}

static int enter(struct task *task, struct node *node)
{
	if (!node || !node_is(node, S_IFDIR))
		return -ENOTDIR;
	task->tree.current = node;
	return 0;
}

int64_t serve_chdir(struct task *task, const uint64_t *argument)
{
	struct node *node;

	return path_find(task, (uint64_t[]){ AT_FDCWD, argument[0] }, true, &node) ?:
		       enter(task, node);
}

int64_t serve_fchdir(struct task *task, const uint64_t *argument)
{
	const struct file *file = file_of(task, argument[0]);

	return file ? enter(task, file->node) : -EBADF;
}

int64_t serve_getcwd(struct task *task, const uint64_t *argument)
{
	const char *current = tree_path(task->tree.current);
	size_t size;

	if (!current || task->tree.current->is_removed)
		return current ? -ENOENT : -ENAMETOOLONG;
	size = strlen(current) + 1;
	if (size > argument[1])
		return -ERANGE;
	return task_write(task, argument[0], current, size) ? (int64_t)size :
							      -EFAULT;
}
