#include "lib/judge/sites.h"

#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/log/log_writer.h"

static struct sites_site *site_at(struct sites *sites, uint64_t pc,
				  uint64_t home)
{
	struct sites_site **link = &sites->bucket[pc / 2 % SITES_BUCKETS];

	while (*link && ((*link)->pc != pc || (*link)->first.home != home))
		link = &(*link)->next;
	if (!*link) {
		*link = pool_take_zeroed(sizeof(**link) +
					 sites->walker_count *
						 sizeof(uint64_t));
		(*link)->pc = pc;
		sites->count++;
	}
	return *link;
}

static struct sites_example *new_example(struct sites *sites, size_t capacity)
{
	struct sites_example *example;

	if (!sites->examples)
		sites->examples =
			pool_take(sites->max_examples * sizeof(*example));
	example = &sites->examples[sites->example_count++];
	example->walk.chain.entry = pool_take(capacity * sizeof(uint64_t));
	example->truth = pool_take(capacity * sizeof(uint64_t));
	return example;
}

/*
 * Takes the example of the site with the lowest count, if that is below `count`.
 * So at any moment no site without an example is worse than one that has one.
 */
static struct sites_example *take_example(struct sites *sites, uint64_t count)
{
	while (count > sites->floor) {
		uint64_t lowest = UINT64_MAX;

		for (size_t i = 0; i < sites->example_count; i++) {
			struct sites_example *example =
				&sites->examples[sites->cursor];

			if (++sites->cursor == sites->example_count)
				sites->cursor = 0;
			if (example->site->count == sites->floor) {
				example->site->example = NULL;
				return example;
			}
			lowest = smaller(lowest, example->site->count);
		}
		sites->floor = lowest;
	}
	return NULL;
}

static __attribute__((noinline)) void
keep_example(struct sites *sites, struct sites_site *site,
	     struct sites_step step, const struct walk *walk,
	     const struct truth_chain *truth)
{
	size_t capacity = walk->chain.capacity;
	struct sites_example *example =
		sites->example_count < sites->max_examples ?
			new_example(sites, capacity) :
			take_example(sites, site->count);
	uint64_t *entry;

	if (!example)
		return;
	site->example = example;
	entry = example->walk.chain.entry;
	example->site = site;
	example->step = step;
	example->walk = *walk;
	example->walk.chain.entry = memcpy(entry, walk->chain.entry,
					   walk->chain.count * sizeof(*entry));
	example->depth = truth->count;
	memcpy(example->truth, truth->entry,
	       smaller(truth->count, capacity) * sizeof(*entry));
}

void sites_add(struct sites *sites, struct sites_step step,
	       const struct walk *walk, const struct truth_chain *truth)
{
	struct sites_site *site = site_at(sites, truth->entry[0], step.home);

	if (!site->count++)
		site->first = step;
	site->positions[step.position]++;
	site->verdicts[walk->verdict]++;
	site->silent += walk_claims(walk);
	for (size_t i = 0; step.right >> i; i++)
		site->right[i] += step.right >> i & 1;
	if (!site->example && site->count > sites->floor &&
	    !(sites->against & ~step.right))
		keep_example(sites, site, step, walk, truth);
}

void sites_log_walk(const struct walk *walk)
{
	log_put_word("verdict", verdict_name(walk->verdict));
	if (walk->verdict != VERDICT_CRASHED)
		log_put_word("stop", fwalk_stop_name(walk->stop));
	log_put_list("chain", walk->chain.entry, walk->chain.count);
}

static void log_site(const struct sites *sites, const struct sites_site *site,
		     const char *walker, uint64_t task)
{
	const struct sites_example *example = site->example;
	struct sites_step step = example ? example->step : site->first;

	log_begin("site");
	log_put_word("walker", walker);
	log_put_task(task);
	log_put_layout(step.layout);
	log_put_address("pc", site->pc);
	log_put_number("count", site->count);
	verdict_log_counts(site->verdicts, VERDICT_TRUNCATED, VERDICT_CRASHED);
	log_put_number("silent", site->silent);
	for (enum position each = 0; each < POSITION_COUNT; each++)
		if (site->positions[each])
			log_put_number(position_name(each),
				       site->positions[each]);
	if (sites->walker_count > 1)
		log_put_list("right", site->right, sites->walker_count);
	log_put_number("first", site->first.number);
	log_put_word("position", position_name(step.position));
	if (example) {
		log_put_number("step", step.number);
		log_put_thread(step.thread);
		sites_log_walk(&example->walk);
		log_put_list("truth", example->truth,
			     smaller(example->depth,
				     example->walk.chain.capacity));
		log_put_number("depth", example->depth);
	}
	log_end();
}

void sites_log(const struct sites *sites, const char *walker, uint64_t task)
{
	for (size_t i = 0; i < SITES_BUCKETS; i++)
		for (const struct sites_site *site = sites->bucket[i]; site;
		     site = site->next)
			log_site(sites, site, walker, task);
}
