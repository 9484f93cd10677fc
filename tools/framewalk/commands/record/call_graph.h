/* Samples, merged by function into a tree whose root is the outermost call. */
#pragma once

#include "base/emit.h"

struct call_name {
	const char *text; /* it must stay */
	bool inlined;
	bool kernel;
};

/* Start with a zeroed one as the root, which has no name. */
struct call_node {
	struct call_name name;
	uint64_t total; /* samples here, and in the callees */
	uint64_t self;
	ARRAY(struct call_node) children;
};

/* Counts `samples` in that callee of `parent`, and returns it. Its siblings may move. */
struct call_node *call_graph_enter(struct call_node *parent,
				   struct call_name name, uint64_t samples);

/* Adds a name to `line`, spelt so that the line's reader will not split it. */
typedef void call_spelling(struct buffer *line, const char *name);

/* One line for each distinct stack, in order of name: "main;f;g 12". */
void call_graph_write_folded(struct call_node *root, call_spelling *spell,
			     FILE *stream);

/* Adds the callees of `node` to "call_graph": all, in call_graph_print()'s order. */
void call_graph_emit(json_t *json, struct call_node *node, size_t depth);

/* Draws the tree, heaviest first, leaving out the lightest branches. */
void call_graph_print(struct call_node *root);

/* From flame_graph.c. Folded stacks, and the flame graph that flamegraph.pl draws from them. */

void flame_graph_write_folded(struct call_node *root, FILE *stream);

/* The path of flamegraph.pl. Fails if it is not installed. */
const char *flame_graph_find_script(void);

void flame_graph_write_svg(struct call_node *root, const char *title,
			   FILE *stream);
