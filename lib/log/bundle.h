/*
 * The bundle: tasks with their arguments and input, passed as the initrd.
 * docs/reference/boot-arguments.md has the layout.
 */
#ifndef BUNDLE_H
#define BUNDLE_H

#include <stddef.h>
#include <stdint.h>

#define BUNDLE_VERSION 1
#define BUNDLE_MAX_ARGUMENTS (1u << 20) /* bytes */
#define BUNDLE_MAX_TASKS 16

struct bundle_part {
	const void *bytes;
	size_t size;
};

/* One task of a bundle. */
struct bundle {
	struct bundle_part elf;
	/* argv[0] first, each ending in a zero byte. */
	struct bundle_part arguments;
	struct bundle_part input;
	const struct bundle *next; /* the next task, or NULL */
};

size_t bundle_size(const struct bundle *bundle);

/* Fills all bundle_size() bytes of `image`. */
void bundle_write(const struct bundle *bundle, void *image);

/*
 * Finds the parts in `image`; anything without the bundle's magic is taken for
 * a bare ELF file. `room` is 1 or BUNDLE_MAX_TASKS. Returns NULL, or what is wrong.
 */
const char *bundle_read_tasks(struct bundle *tasks, size_t room,
			      const void *image, size_t size);

#endif
