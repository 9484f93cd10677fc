/* The paths that system calls are given. */
#ifndef PATH_H
#define PATH_H

#include "lib/linux/tree.h"

#define AT_FDCWD ((uint64_t)-100)
#define AT_SYMLINK_NOFOLLOW 0x100u
#define AT_REMOVEDIR 0x200u
#define AT_EMPTY_PATH 0x1000u

/*
 * Follows the path at the address at[1], from the folder with the descriptor at[0].
 * Returns 0, or minus an error number.
 */
int path_walk(struct task *task, const uint64_t at[2], bool follows,
	      struct tree_place *place);

/* The same, but the node must exist. */
int path_find(struct task *task, const uint64_t at[2], bool follows,
	      struct node **node);

#endif
