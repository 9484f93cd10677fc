/*
 * A task's modules over time. The firmware numbers each change of them, and a
 * record about an earlier moment gives that number as `layout`. So an address
 * that two libraries have held in turn gets the right name each time.
 */
#pragma once

#include "base/intern.h"
#include "log_reader.h"
#include "program/symbols.h"

struct layout {
	uint64_t number;
	struct symbols *symbols;
};

struct layouts {
	const struct files *files;
	ARRAY(struct layout) list; /* in order; the first is number 0 */
	module_list modules; /* all that were ever loaded */
};

void layouts_open(struct layouts *layouts, const struct program *program,
		  const struct files *files);

/* Takes a `module` or an `unmodule` record, and returns the newest layout. */
struct symbols *layouts_take(struct layouts *layouts,
			     const struct log_record *record);

/* Signal handlers return to `rt`, or to `plain`, which is 0 or just before it. */
void layouts_add_vdso(struct layouts *layouts, uint64_t plain, uint64_t rt);

const struct symbols *layouts_find(const struct layouts *layouts,
				   uint64_t number);

/* The names of all modules, each once, in the order in which they first came. */
struct words layouts_names(const struct layouts *layouts);

/* The first module of that name, or NULL. */
const struct loaded_module *layouts_module(const struct layouts *layouts,
					   const char *name);
