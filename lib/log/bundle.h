/*
 * The bundle: tasks with their arguments, input and tables, passed as the initrd.
 * docs/reference/boot-arguments.md has the layout.
 */
#ifndef BUNDLE_H
#define BUNDLE_H

#include <stdbool.h>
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
	struct bundle_part tables; /* a run of bundle_tables; it may be empty */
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

/* An unwind table that the host has built for one of a task's ELF files. */
struct bundle_table {
	char walker[8]; /* the one that follows it; the last byte is zero */
	uint64_t file_size; /* of that ELF file, to tell most others at once */
	struct bundle_part table; /* its size is a multiple of 8 */
};

/* In place of a walker: a table that is there for the flow map in it. */
#define BUNDLE_SKID_TABLE "skid"

#define BUNDLE_TABLE_HEADER 24

/* Writes the BUNDLE_TABLE_HEADER bytes that come before the table's own. */
void bundle_write_table_header(const struct bundle_table *table, void *header);

/* Takes the first table off `tables`. False if no whole one is left. */
bool bundle_take_table(struct bundle_part *tables, struct bundle_table *table);

#endif
