#include "commands/record/call_graph.h"

#include "base/phrase.h"

/* A branch with less than 1/200 of the samples is not drawn. */
#define LIGHTEST 200

static int compare_names(const struct call_name *a, const struct call_name *b)
{
	int order = strcmp(a->text, b->text);

	if (!order)
		order = COMPARE(a->kernel, b->kernel);
	return order ?: COMPARE(a->inlined, b->inlined);
}

struct call_node *call_graph_enter(struct call_node *parent,
				   struct call_name name, uint64_t samples)
{
	array_each(child, &parent->children) {
		if (!compare_names(&child->name, &name)) {
			child->total += samples;
			return child;
		}
	}
	*array_add(&parent->children) =
		(struct call_node){ .name = name, .total = samples };
	return &parent->children.item[parent->children.count - 1];
}

static int by_name(const void *left, const void *right)
{
	const struct call_node *a = left, *b = right;

	return compare_names(&a->name, &b->name);
}

static int by_weight(const void *left, const void *right)
{
	const struct call_node *a = left, *b = right;

	return COMPARE(b->total, a->total) ?: by_name(a, b);
}

static void write_folded(struct call_node *node, struct buffer *path,
			 call_spelling *spell, FILE *stream)
{
	size_t length = path->size;

	if (node->self && length)
		fprintf(stream, "%s %" PRIu64 "\n", path->bytes, node->self);
	array_sort(&node->children, by_name);
	array_each(child, &node->children) {
		path->size = length;
		buffer_add(path, ";", length ? 1 : 0);
		spell(path, child->name.text);
		if (child->name.kernel)
			buffer_add(path, "_[k]", strlen("_[k]"));
		write_folded(child, path, spell, stream);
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
	array_sort(&node->children, by_weight);
	array_each(child, &node->children) {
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

	array_sort(&node->children, by_weight);
	while (shown < node->children.count &&
	       node->children.item[shown].total * LIGHTEST >= samples)
		shown++;
	hidden = node->children.count - shown;
	for (size_t i = 0; i < shown; i++) {
		struct call_node *child = &node->children.item[i];
		bool last = i + 1 == shown;
		const char *branch = is_root ? "" : last ? "`- " : "|- ";
		const char *trunk = is_root ? "" : last ? "   " : "|  ";
		char *deeper = text_format("%s%s", indent, trunk);

		printf("%6s  %6s  %s%s", phrase_percent(child->total, samples),
		       child->self ? phrase_percent(child->self, samples) : "",
		       indent, branch);
		printf("%s%s%s\n", phrase_printable(child->name.text),
		       child->name.kernel ? " [k]" : "",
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
