/* Folded stacks, and the flame graph that flamegraph.pl draws from them. */
#ifndef FLAME_GRAPH_H
#define FLAME_GRAPH_H

#include "commands/record/call_graph.h"

void flame_graph_write_folded(struct call_node *root, FILE *stream);

/* The path of flamegraph.pl. Fails if it is not installed. */
const char *flame_graph_find_script(void);

void flame_graph_write_svg(struct call_node *root, const char *title,
			   FILE *stream);

#endif
