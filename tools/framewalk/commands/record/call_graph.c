#include "commands/record/call_graph.h"

#include "base/phrase.h"
#include "report/report.h"

/* A branch with less than 1/200 of the samples is not drawn. */
#define LIGHTEST 200

static int compare_names(const struct call_name *a, const struct call_name *b)
{
	int order = strcmp(a->text, b->text);

	if (!order)
		order = COMPARE(a->kernel, b->kernel);
	return order ? order : COMPARE(a->inlined, b->inlined);
}

struct call_node *call_graph_enter(struct call_node *parent,
				   struct call_name name, uint64_t samples)
{
	struct call_node *child = NULL;

	for (size_t i = 0; i < parent->child_count && !child; i++)
		if (!compare_names(&parent->child[i]->name, &name))
			child = parent->child[i];
	if (!child) {
		child = zeroed(1, sizeof(*child));
		child->name = name;
		parent->child = resize(parent->child, parent->child_count + 1,
				       sizeof(struct call_node *));
		parent->child[parent->child_count++] = child;
	}
	child->total += samples;
	return child;
}

static int by_name(const void *a, const void *b)
{
	return compare_names(&(*(struct call_node *const *)a)->name,
			     &(*(struct call_node *const *)b)->name);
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
			 call_spelling *spell, FILE *stream)
{
	size_t length = path->size;

	if (node->self && length)
		fprintf(stream, "%s %" PRIu64 "\n", path->bytes, node->self);
	sort_children(node, by_name);
	for (size_t i = 0; i < node->child_count; i++) {
		const struct call_name *name = &node->child[i]->name;

		path->size = length;
		buffer_add(path, ";", length ? 1 : 0);
		spell(path, name->text);
		if (name->kernel)
			buffer_add(path, "_[k]", strlen("_[k]"));
		write_folded(node->child[i], path, spell, stream);
	}
}

void call_graph_write_folded(struct call_node *root, call_spelling *spell,
			     FILE *stream)
{
	struct buffer path = { 0 };

	write_folded(root, &path, spell, stream);
	free(path.bytes);
}

void call_graph_emit(json_t *json, struct call_node *node, size_t depth)
{
	emit_array(json, "call_graph");
	sort_children(node, by_weight);
	for (size_t i = 0; i < node->child_count; i++) {
		struct call_node *child = node->child[i];
		json_t *entry = emit_element(json, "call_graph");

		emit_number(entry, "depth", depth);
		emit_text(entry, "name", child->name.text);
		emit_number(entry, "total", child->total);
		emit_number(entry, "self", child->self);
		emit_if_true(entry, "inlined", child->name.inlined);
		emit_if_true(entry, "kernel", child->name.kernel);
		call_graph_emit(json, child, depth + 1);
	}
}

/* Returns how many branches were left out. */
static size_t print_children(struct call_node *node, uint64_t samples,
			     const char *indent)
{
	size_t shown = 0, hidden;
	bool is_root = !node->name.text;

	sort_children(node, by_weight);
	while (shown < node->child_count &&
	       node->child[shown]->total * LIGHTEST >= samples)
		shown++;
	hidden = node->child_count - shown;
	for (size_t i = 0; i < shown; i++) {
		struct call_node *child = node->child[i];
		bool last = i + 1 == shown;
		const char *branch = is_root ? "" : last ? "`- " : "|- ";
		const char *trunk = is_root ? "" : last ? "   " : "|  ";
		char *deeper = text_format("%s%s", indent, trunk);

		printf("%6s  %6s  %s%s", phrase_percent(child->total, samples),
		       child->self ? phrase_percent(child->self, samples) : "",
		       indent, branch);
		report_name(child->name.text);
		printf("%s%s\n", child->name.kernel ? " [k]" : "",
		       child->name.inlined ? " (inlined)" : "");
		hidden += print_children(child, samples, deeper);
		free(deeper);
	}
	return hidden;
}

void call_graph_print(struct call_node *root)
{
	size_t hidden;

	printf("%6s  %6s  %s\n", "total", "self",
	       "call graph (a function's calls of itself are merged)");
	hidden = print_children(root, root->total, "");
	if (hidden)
		printf("%16s(and %zu branch%s under %g%%)\n", "", hidden,
		       hidden == 1 ? "" : "es", 100.0 / LIGHTEST);
}
