/*
 * A task's files: a tree in RAM, which is filled from the host as it is explored.
 *
 * The host is only ever asked for a folder's list or a file's bytes, by a path with
 * no link and no "..". Those are followed here, so no path leads out of the tree.
 * What the task writes changes its tree alone.
 */
#ifndef TREE_H
#define TREE_H

#include "lib/linux/errors.h"
#include "lib/log/bundle.h"

#define TREE_MAX_PATH 4096 /* with its zero byte */
#define TREE_MAX_NAME 255
#define TREE_MAX_WRITTEN (UINT64_C(64) << 20)

#define S_IFMT 0170000u
#define S_IFIFO 0010000u
#define S_IFCHR 0020000u
#define S_IFDIR 0040000u
#define S_IFREG 0100000u
#define S_IFLNK 0120000u
#define S_PERMISSIONS 0777u

struct task;

/* A file, folder, link or device. It is never freed, so a pointer to it stays good. */
struct node {
	const char *name;
	uint32_t mode;
	bool is_hosts; /* the host has the same, under the same path */
	bool is_pending; /* and has not yet been asked for it */
	bool is_removed;
	uint64_t inode;
	uint64_t place; /* among its folder's entries: it grows along the list */
	struct node *parent, *entries, *next;

	const uint8_t *bytes; /* a link's end with a zero byte */
	uint64_t size;
	uint64_t capacity; /* 0 if `bytes` must be copied before a change */
	const struct file_ops *device; /* or NULL */
};

struct tree {
	struct node *root;
	struct node *current; /* the working directory */
	struct node *program;
	struct node *maps; /* /proc/self/maps */
	uint64_t serial; /* the last inode number or place */
	uint64_t written; /* of TREE_MAX_WRITTEN */
	uint32_t umask;
};

static inline bool node_is(const struct node *node, uint32_t type)
{
	return (node->mode & S_IFMT) == type;
}

/* Where a path leads. `node` is NULL if only its last name does not exist. */
struct tree_place {
	struct node *folder, *node;
	char name[TREE_MAX_NAME + 1];
	bool wants_folder; /* it ends with a slash */
};

/* Makes the program's file, the working directory, /dev, /proc and /tmp. */
void tree_init(struct task *task, const struct bundle *bundle);

/* All of these return 0, or minus an error number. */

/* A relative path starts at `folder`. `follows` is for a link at its very end. */
int tree_walk(struct task *task, struct node *folder, const char *path,
	      bool follows, struct tree_place *place);

/* Gets a file's bytes or a folder's entries from the host, if they are pending. */
int tree_fetch(struct task *task, struct node *node);

/* Makes place->node, which must not exist. */
int tree_create(struct task *task, struct tree_place *place, uint32_t mode);

/* Moves a node to a place where there is none. */
int tree_move(struct task *task, struct node *node,
	      const struct tree_place *place);

/* Makes a fetched file `size` bytes long, and its bytes the task's to change. */
int tree_resize(struct task *task, struct node *node, uint64_t size);

void tree_remove(struct node *node);

/* The file's present bytes stay as they are for good: a change will copy them. */
static inline void tree_freeze(struct node *node)
{
	node->capacity = 0;
}

/* Its path, until the next call; NULL if that is too long. */
const char *tree_path(const struct node *node);

/* A copy that stays. */
const char *tree_keep_path(const struct node *node);

#endif
