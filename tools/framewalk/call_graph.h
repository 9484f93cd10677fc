/* Samples, merged by function into a tree whose root is the outermost call. */
#ifndef CALL_GRAPH_H
#define CALL_GRAPH_H

#include <stdint.h>
#include <stdio.h>

#include "text.h"

/* Start with a zeroed one as the root, which has no name. */
struct call_node {
	const char *name;
	uint64_t total; /* samples here, and in the callees */
	uint64_t self;
	struct call_node **child;
	size_t child_count;
};

/* `names` is a chain, innermost first. The strings must stay. */
void call_graph_add(struct call_node *root, const char *const *names,
		    size_t count);

/* One line for each distinct stack, in order of name: "main;f;g 12". */
void call_graph_write_folded(struct call_node *root, FILE *stream);

/* Draws the tree, heaviest first, leaving out the lightest branches. */
void call_graph_print(struct call_node *root);

#endif
