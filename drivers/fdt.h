/* Reading the few facts that we need from a flattened device tree. */
#ifndef FDT_H
#define FDT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct fdt {
	const uint8_t *blob;
	size_t size;
	const uint8_t *structure;
	size_t structure_size;
	const char *strings;
	size_t strings_size;
};

struct fdt_value {
	const uint8_t *bytes; /* NULL if there is no such property */
	size_t size;
};

struct fdt_node {
	const char *name; /* with its unit address, as in "cpu@0" */
	unsigned int depth; /* the root's is 1 */
	size_t contents; /* an offset in the structure block */
};

/* Returns false if `blob` is not a device tree that we can read. */
bool fdt_open(struct fdt *fdt, const void *blob);

/*
 * Moves to the next node, a parent before its children. A zeroed `node` moves
 * to the root. Returns false after the last.
 */
bool fdt_next_node(const struct fdt *fdt, struct fdt_node *node);

/* Whether that is its name, apart from any unit address. */
bool fdt_node_is(const struct fdt_node *node, const char *name);

struct fdt_value fdt_property(const struct fdt *fdt,
			      const struct fdt_node *node, const char *name);

/* Whether a property that is a list of strings has this one. */
bool fdt_lists(struct fdt_value list, const char *name);

/*
 * Finds a property of the root (`node` is "") or of one of its children. The
 * name "memory" also matches "memory@80000000".
 */
struct fdt_value fdt_find(const struct fdt *fdt, const char *node,
			  const char *property);

/* A property of one or two cells, or `fallback`. */
uint64_t fdt_number(const struct fdt *fdt, const char *node,
		    const char *property, uint64_t fallback);

/* A string property, or "". */
const char *fdt_string(const struct fdt *fdt, const char *node,
		       const char *property);

/* Range number `index` of a node's "reg", which has the root's cell sizes. */
bool fdt_range(const struct fdt *fdt, const struct fdt_node *node, size_t index,
	       uint64_t *base, uint64_t *size);

/* Entry number `index` of the memory reservation block. */
bool fdt_reservation(const struct fdt *fdt, size_t index, uint64_t *base,
		     uint64_t *size);

#endif
