#include "commands/record/profile.h"

/* Samples with equal keys are counted together. */
struct chain_key {
	uint64_t task;
	const struct symbols *symbols;
	uint64_t address;
	uint64_t in_kernel;
	uint64_t kernel_count;
	uint64_t chain[SAMPLE_LONGEST_CHAIN]; /* as much as is in use */
};

/* What lies at one address. */
struct location {
	size_t function;
	struct words inlined;
};

struct namer {
	struct run *run;
	struct symbols *kernel;
	const char *task_name[BUNDLE_MAX_TASKS];
	struct intern location_keys;
	ARRAY(struct location) locations;
	struct intern function_keys;
	struct profile *profile;
};

void profile_add(struct profile *profile, const struct sample *sample)
{
	static struct chain_key key;
	size_t size = sample->count * sizeof(*sample->chain);

	key.task = sample->task;
	key.symbols = sample->symbols;
	key.address = sample->address;
	key.in_kernel = sample->in_kernel;
	key.kernel_count = sample->kernel_count;
	memcpy(key.chain, sample->chain, size);
	++*intern_value(&profile->chains, &key,
			offsetof(struct chain_key, chain) + size);
	profile->samples++;
}

static struct sample unpack(const struct interned *entry)
{
	const struct chain_key *key = entry->bytes;

	return (struct sample){
		.task = key->task,
		.symbols = key->symbols,
		.address = key->address,
		.in_kernel = key->in_kernel,
		.chain = key->chain,
		.kernel_count = key->kernel_count,
		.count = (entry->size - offsetof(struct chain_key, chain)) /
			 sizeof(*key->chain),
	};
}

/* Two static functions may have one name, so `start` tells them apart. */
static size_t find_function(struct namer *namer, size_t task,
			    const struct loaded_module *module, uint64_t start,
			    struct call_name name)
{
	char *key = text_format("%zu %d %" PRIx64 " %s/%s", task, name.kernel,
				start, module ? module->name : "", name.text);
	size_t known = namer->function_keys.count;
	size_t index = intern_text(&namer->function_keys, key);

	free(key);
	if (index == known)
		*array_add(&namer->profile->functions) = (struct function){
			.name = name, .task = task, .module = module
		};
	return index;
}

/* The result is good until the next call. */
static const struct location *find_location(struct namer *namer,
					    const struct sample *sample,
					    bool kernel, uint64_t address)
{
	const struct symbols *symbols = kernel ? namer->kernel :
						 sample->symbols;
	const struct loaded_module *module = symbols_module(symbols, address);
	uint64_t key[] = { sample->task, kernel, (uintptr_t)module, address };
	size_t known = namer->location_keys.count;
	size_t index = intern_add(&namer->location_keys, key, sizeof(key));

	if (index == known) {
		const struct code_symbol *code =
			symbols_function(symbols, address);
		struct call_name name = {
			.text = symbols_name(symbols, address, false),
			.kernel = kernel,
		};
		struct location *location = array_add(&namer->locations);

		location->function = find_function(namer, sample->task, module,
						   code ? code->start : 0,
						   name);
		symbols_inlined(symbols, address, false, &location->inlined);
	}
	return &namer->locations.item[index];
}

/* A function that is in a chain many times counts once. */
static void count_in_total(struct function *function, size_t chain,
			   uint64_t samples)
{
	if (function->last_chain != chain + 1)
		function->total += samples;
	function->last_chain = chain + 1;
}

/* A function that calls itself, or is inlined in itself, stays one node. */
static struct call_node *enter_once(struct call_node *node,
				    struct call_name name, uint64_t samples)
{
	if (node->name.text && node->name.kernel == name.kernel &&
	    text_equal(node->name.text, name.text))
		return node;
	return call_graph_enter(node, name, samples);
}

static struct call_node *enter_location(struct call_node *node,
					struct call_name name,
					const struct words *inlined,
					uint64_t samples)
{
	node = enter_once(node, name, samples);
	name.inlined = true;
	for (size_t i = 0; i < inlined->count; i++) {
		name.text = inlined->word[i];
		node = enter_once(node, name, samples);
	}
	return node;
}

static void add_chain(struct profile *profile, struct namer *namer,
		      size_t index)
{
	struct sample sample = unpack(&profile->chains.entry[index]);
	uint64_t samples = profile->chains.entry[index].value;
	struct call_node *frames = &profile->frames, *graph = &profile->graph;
	const struct location *location;

	frames->total += samples;
	graph->total += samples;
	if (namer->run->task_count > 1) {
		struct call_name name = {
			.text = namer->task_name[sample.task]
		};

		frames = call_graph_enter(frames, name, samples);
		graph = call_graph_enter(graph, name, samples);
	}
	for (size_t i = sample.count; i--;) {
		struct function *function;

		location = find_location(
			namer, &sample, i < sample.kernel_count,
			sample.chain[i] - sample_is_return(&sample, i));
		function = &profile->functions.item[location->function];
		count_in_total(function, index, samples);
		frames = call_graph_enter(frames, function->name, samples);
		graph = enter_location(graph, function->name,
				       &location->inlined, samples);
	}
	frames->self += samples;
	graph->self += samples;

	/* Under skid, this need not be where the chain starts. */
	location =
		find_location(namer, &sample, sample.in_kernel, sample.address);
	profile->functions.item[location->function].self += samples;
	count_in_total(&profile->functions.item[location->function], index,
		       samples);
	profile->task_samples[sample.task] += samples;
}

static int busiest_first(const void *left, const void *right)
{
	const struct function *a = left, *b = right;
	int order = COMPARE(b->self, a->self);

	if (!order)
		order = strcmp(a->name.text, b->name.text);
	if (!order)
		order = COMPARE(a->task, b->task);
	return order ?: COMPARE(a->name.kernel, b->name.kernel);
}

void profile_finish(struct profile *profile, struct run *run,
		    struct symbols *kernel)
{
	struct namer namer = { .run = run,
			       .kernel = kernel,
			       .profile = profile };
	size_t *count = &profile->functions.count;

	run_each_task(task, run)
		namer.task_name[task->number] = session_task_name(task);
	for (size_t i = 0; i < profile->chains.count; i++)
		add_chain(profile, &namer, i);
	array_sort(&profile->functions, busiest_first);
	while (*count && !profile->functions.item[*count - 1].self)
		--*count;

	array_each(location, &namer.locations)
		free(location->inlined.word);
	free(namer.locations.item);
	intern_free(&namer.location_keys);
	intern_free(&namer.function_keys);
	intern_free(&profile->chains);
}
