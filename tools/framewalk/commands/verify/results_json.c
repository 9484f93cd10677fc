/* verify's --json (see docs/reference/json.md), and reading it back. */
#include "base/phrase.h"
#include "commands/verify/verify.h"

static void emit_counts(json_t *json, const struct intern *counts)
{
	for (size_t i = 0; i < counts->count; i++)
		emit_number(json, counts->entry[i].bytes,
			    counts->entry[i].value);
}

static void emit_site(json_t *json, const struct site *site,
		      const struct run *task)
{
	const struct symbols *symbols = results_site_symbols(task, site);
	const char *instruction = disassembly_at(symbols, site->pc);

	fields_emit(json, site, site_fields);
	if (HAS(site, position))
		fields_emit(emit_object(json, "positions"), &site->positions,
			    position_steps_fields);
	others_emit(json, task->state, NULL, site);
	if (!task->reported)
		return;
	run_json_place(json, symbols, site->pc);
	if (HAS(site, chain)) {
		run_json_names(json, "chain_names", symbols, &site->chain);
		run_json_names(json, "truth_names", symbols, &site->truth);
	}
	emit_text(json, "instruction", *instruction ? instruction : NULL);
	if (task->options->tasks.count)
		emit_number(json, "task", site->task);
}

static void emit_modules(json_t *json, const struct walker_results *walker,
			 const struct run *task)
{
	const struct results *results = task->state;

	for (size_t i = 0; i < results->module_judged.count; i++) {
		const char *name = results->module_judged.entry[i].bytes;
		struct verdict_counts counts;

		if (!results_in_module(task, walker, name, &counts))
			continue;
		for (const struct field *each = verdict_counts_fields;
		     each->key; each++)
			if (!text_equal(each->key, "claimed"))
				emit_number(emit_object(emit_object(json,
								    "modules"),
							name),
					    each->key,
					    fields_number(&counts, each));
	}
}

static void emit_walker(json_t *json, const struct walker_results *walker,
			const struct run *run)
{
	bool is_sum = run->task_count > 1;

	emit_text(json, "name", walker->name);
	fields_emit(json, walker, walker_fields);
	emit_text(json, "origin",
		  own_walker_origin(&run->options->walkers, run->isa,
				    walker->name));
	others_emit(json, run->state, walker, NULL);
	if (is_sum)
		emit_number(json, "crashed_unjudged", walker->crashed_unjudged);
	emit_counts(emit_object(json, "stops"), &walker->stops);
	if (!is_sum)
		emit_array(json, "sites");
	for (int i = 0; i < POSITIONS; i++)
		if (results_tally(walker, i))
			fields_emit(emit_object(emit_object(json, "positions"),
						results_position_name(i)),
				    &walker->in[i], tally_fields);
	emit_modules(json, walker, run);
	partial_emit_share(json, &walker->share);
	run_json_crashes(json, run, walker->name, &walker->crashes);
	emit_array(json, "sites");
	array_each(site, &walker->sites)
		emit_site(emit_element(json, "sites"), site,
			  is_sum ? &run->task[site->task] : run);
}

void results_emit(json_t *json, const struct run *run)
{
	const struct results *results = run->state;
	bool is_sum = run->task_count > 1;

	run_json_start(json, run);
	/* The tasks are added up after the run's end. */
	if (is_sum)
		run_json_end(json, run);
	fields_emit(json, results, results_fields);
	fields_emit(json, &results->choice, step_choice_fields);
	emit_number(json, "max_stack", verify_max_stack(run));
	if (results->only.count)
		emit_words(json, "only", &results->only);
	if (HAS(&results->positions, in[BODY]) || (is_sum && run->reported))
		fields_emit(emit_object(json, "positions"), &results->positions,
			    position_steps_fields);
	if (results->function_steps.count)
		emit_counts(emit_object(json, "function_steps"),
			    &results->function_steps);
	array_each(walker, &results->walkers)
		emit_walker(emit_element(json, "walkers"), walker, run);
	if (!is_sum)
		run_json_end(json, run);
	if (!is_sum && run->reported)
		emit_array(json, "walkers");
	instructions_emit(json, run);
	registers_emit(json, run);
	emit_text(json, "identity", results->identity);
	for (size_t i = 0; i < results->libraries.count; i++)
		emit_text(emit_object(json, "libraries"),
			  results->libraries.entry[i].bytes,
			  phrase("%08" PRIx64,
				 results->libraries.entry[i].value));
	if (results->baseline && run->reported)
		baseline_emit(emit_object(json, "baseline"), results->baseline);
}

static const struct field saved_place_fields[] = {
	FIELD(site, function),
	FIELD(site, offset),
	FIELD(site, file),
	FIELD(site, module),
	ADDRESS_FIELD(site, module_offset),
	{ 0 },
};

static void load_walker(struct walker_results *walker, const json_t *json)
{
	const json_t *sites = json_object_get(json, "sites");

	fields_load(walker, walker_fields, json);
	for (size_t i = 0; i < json_array_size(sites); i++) {
		struct site *site = array_add(&walker->sites);

		fields_load(site, site_fields, json_array_get(sites, i));
		fields_load(site, saved_place_fields, json_array_get(sites, i));
	}
}

/* Only what a comparison needs. */
void results_load(struct results *results, const json_t *json)
{
	const json_t *walkers = json_object_get(json, "walkers");
	const json_t *only = json_object_get(json, "only");
	const char *name;
	json_t *identity, *steps;

	fields_load(results, results_fields, json);
	fields_load(&results->choice, step_choice_fields, json);
	results->max_stack = (uint64_t)json_integer_value(
		json_object_get(json, "max_stack"));
	results->identity =
		json_string_value(json_object_get(json, "identity"));
	json_object_foreach(json_object_get(json, "libraries"), name, identity)
		*intern_text_value(&results->libraries, name) =
			strtoull(json_string_value(identity) ?: "", NULL, 16);
	for (size_t i = 0; i < json_array_size(only); i++)
		words_add(&results->only,
			  json_string_value(json_array_get(only, i)) ?: "");
	json_object_foreach(json_object_get(json, "function_steps"), name,
			    steps)
		*intern_text_value(&results->function_steps, name) =
			(uint64_t)json_integer_value(steps);
	for (size_t i = 0; i < json_array_size(walkers); i++)
		load_walker(array_add(&results->walkers),
			    json_array_get(walkers, i));
}
