/* Where one walker fails and another is right, which points to the first one's bug. */
#include "base/phrase.h"
#include "commands/verify/verify.h"

/* A saved log may have lost a walker, and then the list has no meaning. */
static uint64_t right_at(const struct results *results, const struct site *site,
			 const struct walker_results *other)
{
	return other && site->right.count == results->walkers.count ?
		       site->right.item[other->number] :
		       0;
}

/* At one site, or at all of the walker's if `site` is NULL. */
static uint64_t right_in(const struct results *results,
			 const struct walker_results *walker,
			 const struct site *site,
			 const struct walker_results *other)
{
	uint64_t steps = 0;

	if (site)
		return right_at(results, site, other);
	array_each(each, &walker->sites)
		steps += right_at(results, each, other);
	return steps;
}

const char *others_describe(const struct results *results,
			    const struct walker_results *walker,
			    const struct site *site)
{
	struct words parts = { 0 };

	array_each(other, &results->walkers) {
		uint64_t steps = right_in(results, walker, site, other);

		if (steps)
			words_add(&parts,
				  phrase("%s %s %s", other->name,
					 parts.count ? "at" : "is right at",
					 phrase_count(steps)));
	}
	return parts.count ? words_join(&parts, ", ") : NULL;
}

void others_emit(json_t *json, const struct results *results,
		 const struct walker_results *walker, const struct site *site)
{
	array_each(other, &results->walkers) {
		uint64_t steps = right_in(results, walker, site, other);

		if (steps)
			emit_number(emit_object(json, "right"), other->name,
				    steps);
	}
}

uint32_t others_bit(const struct run *run, const struct words *walkers)
{
	const char *name = verify_options(run)->against;

	for (size_t i = 0; name && i < walkers->count; i++)
		if (text_equal(walkers->word[i], name))
			return 1u << i;
	return 0;
}

static int compare_counts(const void *a, const void *b, void *task)
{
	const struct results *results = ((const struct run *)task)->state;
	const struct walker_results *other =
		results_walker(results, verify_options(task)->against);
	const struct site *one = a, *two = b;

	return COMPARE(right_at(results, two, other), right_at(results, one, other)) ?:
		       COMPARE(one->first, two->first);
}

site_list others_sites(const struct run *task,
		       const struct walker_results *walker)
{
	const char *name = verify_options(task)->against;
	const struct results *results = task->state;
	site_list sites = { 0 };

	if (!name)
		return walker->sites;
	array_each(site, &walker->sites)
		if (right_at(results, site, results_walker(results, name)))
			*array_add(&sites) = *site;
	if (sites.count)
		qsort_r(sites.item, sites.count, sizeof(*sites.item),
			compare_counts, (void *)task);
	return sites;
}
