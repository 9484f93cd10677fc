/* A run's steps, packed for the page. page/run.js unpacks them. */
#pragma once

#include "base/emit.h"
#include "base/intern.h"
#include "commands/explain/model.h"

/* What the ISAs share. Start with it zeroed. */
struct page_pool {
	struct intern texts;
	/* A register, a slot, a frame and so on, each as a JSON array. */
	struct intern rows;
	/* The source lines that ran, as `struct page_line`. */
	struct intern lines;
	/* The source files by name, and a line of each, which says where it is. */
	struct intern files;
	struct source_line *file;
};

struct page_line {
	size_t file;
	size_t line;
};

/* Returns what the page needs to know of the model, beside the pool. */
json_t *page_pack_steps(struct page_pool *pool, struct model *model);
