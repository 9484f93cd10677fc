#include "call_graph.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "report.h"

/* A branch with less than 1/200 of the samples is not drawn. */
#define LIGHTEST 200

static struct call_node *child_named(struct call_node *parent, const char *name)
{
	struct call_node *child;

	for (size_t i = 0; i < parent->child_count; i++)
		if (text_equal(parent->child[i]->name, name))
			return parent->child[i];
	child = resize(NULL, 1, sizeof(*child));
	*child = (struct call_node){ .name = name };
	parent->child = resize(parent->child, parent->child_count + 1,
			       sizeof(struct call_node *));
	parent->child[parent->child_count++] = child;
	return child;
}

void call_graph_add(struct call_node *root, const char *const *names,
		    size_t count)
{
	struct call_node *node = root;

	node->total++;
	while (count--) {
		node = child_named(node, names[count]);
		node->total++;
	}
	node->self++;
}

static int by_name(const void *a, const void *b)
{
	return strcmp((*(struct call_node *const *)a)->name,
		      (*(struct call_node *const *)b)->name);
}

static int by_weight(const void *a, const void *b)
{
	int order = COMPARE((*(struct call_node *const *)b)->total,
			    (*(struct call_node *const *)a)->total);

	return order ? order : by_name(a, b);
}

static void sort_children(struct call_node *node,
			  int (*compare)(const void *, const void *))
{
	if (node->child_count)
		qsort(node->child, node->child_count,
		      sizeof(struct call_node *), compare);
}

static void write_folded(struct call_node *node, struct buffer *path,
			 FILE *stream)
{
	size_t length = path->size;

	if (node->self && length)
		fprintf(stream, "%s %" PRIu64 "\n", path->bytes, node->self);
	sort_children(node, by_name);
	for (size_t i = 0; i < node->child_count; i++) {
		const char *name = node->child[i]->name;

		path->size = length;
		buffer_add(path, ";", length ? 1 : 0);
		buffer_add(path, name, strlen(name));
		write_folded(node->child[i], path, stream);
	}
}

void call_graph_write_folded(struct call_node *root, FILE *stream)
{
	struct buffer path = { 0 };

	write_folded(root, &path, stream);
	free(path.bytes);
}

/* Adds a subtree to `into`, merging each function's calls of itself. */
static void merge_recursion(struct call_node *into,
			    const struct call_node *from)
{
	into->self += from->self;
	for (size_t i = 0; i < from->child_count; i++) {
		const struct call_node *child = from->child[i];
		struct call_node *target = into;

		if (!into->name || !text_equal(into->name, child->name)) {
			target = child_named(into, child->name);
			target->total += child->total;
		}
		merge_recursion(target, child);
	}
}

/* Returns how many branches were left out. */
static size_t print_children(struct call_node *node, uint64_t samples,
			     const char *indent)
{
	size_t shown = 0, hidden;

	sort_children(node, by_weight);
	while (shown < node->child_count &&
	       node->child[shown]->total * LIGHTEST >= samples)
		shown++;
	hidden = node->child_count - shown;
	for (size_t i = 0; i < shown; i++) {
		struct call_node *child = node->child[i];
		bool last = i + 1 == shown;
		const char *branch = !node->name ? "" : last ? "`- " : "|- ";
		const char *trunk = !node->name ? "" : last ? "   " : "|  ";
		char *deeper = text_format("%s%s", indent, trunk);

		printf("%6s  %6s  %s%s%s\n",
		       report_percent(child->total, samples).text,
		       child->self ? report_percent(child->self, samples).text :
				     "",
		       indent, branch, child->name);
		hidden += print_children(child, samples, deeper);
		free(deeper);
	}
	return hidden;
}

void call_graph_print(struct call_node *root)
{
	struct call_node merged = { 0 };
	size_t hidden;

	merge_recursion(&merged, root);
	printf("%6s  %6s  %s\n", "total", "self",
	       "call graph (a function's calls of itself are merged)");
	hidden = print_children(&merged, root->total, "");
	if (hidden)
		printf("%16s(and %zu branch%s under %g%%)\n", "", hidden,
		       hidden == 1 ? "" : "es", 100.0 / LIGHTEST);
}
