#include "lib/skip/points.h"

#include "lib/skip/layout.h"

/* Twice an odd number, so that tags differ, and spread over the table of edges. */
#define TAG_FACTOR 81006

void points_clear(struct points *points)
{
	points->count = 0;
	memset(points->bucket, 0, sizeof(points->bucket));
}

static bool is_same(const struct point *a, const struct point *b)
{
	return a->pc == b->pc && truth_same_mark(&a->truth, &b->truth) &&
	       position_same_mark(&a->position, &b->position);
}

/* Code in no module gets the place after the last. */
static size_t module_of(const struct view *view, uint64_t pc)
{
	size_t place = 0;

	module_each(module, view->modules) {
		if (pc >= module->code_low && pc < module->code_high)
			break;
		place++;
	}
	return place;
}

static void describe(struct point *point, const struct truth *truth)
{
	const struct branch *branch = &truth->next.branch;
	size_t module = module_of(truth->view, point->pc);

	point->length = branch->length;
	point->kind = branch->kind;
	point->returns = branch->kind == BRANCH_RETURN;
	point->module = (uint8_t)smaller(module, CACHE_MODULES - 1);
	point->is_stepped =
		module >= CACHE_MODULES || !branch->length ||
		!view_is_constant(truth->view, point->pc) ||
		!view_is_constant(truth->view, point->pc + branch->length - 1);
}

struct point *points_find(struct points *points, const struct truth *truth,
			  const struct position_tracker *positions)
{
	struct point wanted = { .pc = truth->view->regs->pc };
	struct point **link = &points->bucket[wanted.pc / 2 % POINTS_BUCKETS];

	if (!truth_mark(truth, &wanted.truth))
		return NULL;
	if (positions)
		wanted.position = position_mark(positions);
	while (*link && !is_same(*link, &wanted))
		link = &(*link)->chain;
	if (!*link) {
		describe(&wanted, truth);
		*link = &points->all[points->count++];
		wanted.tag = (uint32_t)points->count * TAG_FACTOR;
		**link = wanted;
	}
	(*link)->linked_at = truth->shadow.linked_at;
	return *link;
}
