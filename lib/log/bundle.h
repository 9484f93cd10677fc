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
	/* These may be empty too. */
	struct bundle_part environment; /* as `arguments` */
	struct bundle_part paths; /* the same: its file's, and its directory's */
	struct bundle_part answers; /* of the first task: they serve all */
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

/* ---- Files. From bundle_answer.c ---- */

/* What the firmware can ask about a path, besides a table by its name. */
#define BUNDLE_ASK_LIST "list"
#define BUNDLE_ASK_READ "read"

enum bundle_status {
	BUNDLE_GIVEN = 1,
	BUNDLE_UNREADABLE,
	BUNDLE_TOO_LARGE,
	BUNDLE_UNASKED, /* never stored: there is no answer, and no host */
};

struct bundle_answer {
	const char *what, *path;
	enum bundle_status status;
	struct bundle_part bytes;
};

/* One entry of the answer to BUNDLE_ASK_LIST. */
struct bundle_entry {
	enum {
		BUNDLE_FILE,
		BUNDLE_PROGRAM, /* a file that may be run */
		BUNDLE_FOLDER,
		BUNDLE_LINK,
	} kind;
	uint64_t size;
	const char *name;
	const char *target; /* of a link; otherwise "" */
};

/* These return the size of the stored form, and write it unless `to` is NULL. */
size_t bundle_write_answer(const struct bundle_answer *answer, void *to);
size_t bundle_write_entry(const struct bundle_entry *entry, void *to);

/* These take the first off a run of them. False if no whole one is left. */
bool bundle_take_answer(struct bundle_part *run, struct bundle_answer *answer);
bool bundle_take_entry(struct bundle_part *run, struct bundle_entry *entry);

#endif
