/* What the judge found, from the records of a log or from a saved --json. */
#pragma once

#include "base/verdicts.h"
#include "program/disassembly.h"
#include "session/session.h"

/* A position is an index into position_steps_fields[], which has its name. */
#define POSITIONS 5
#define BODY 1
#define UNLINKED 4
#define ANY_POSITION (-1)

struct position_steps {
	struct presence present;
	uint64_t in[POSITIONS];
};

/* A walker's verdicts in one position or in all, and its first failure there. */
struct tally {
	struct presence present;
	struct verdict_counts verdicts;
	uint64_t step, pc;
};

/* A pc at which a walker was not exact. */
struct site {
	struct presence present;
	uint64_t pc, count;
	struct verdict_counts verdicts;
	uint64_t first; /* the step of its first failure */
	const char *position;
	struct position_steps positions;
	struct numbers right; /* the steps at which each walker is exact */
	size_t task;
	uint64_t layout; /* of its example, or else of its first failure */

	/* An example, which not every site has. */
	uint64_t step, thread, depth;
	const char *verdict, *stop;
	struct numbers chain, truth;

	/* Only in a saved --json. */
	const char *function, *file, *module;
	uint64_t offset, module_offset;
};
typedef ARRAY(struct site) site_list;

/* A walker's verdicts at the steps that --period chose. */
struct share {
	struct presence present;
	uint64_t steps, exact, silent;
};

/* The values of those two options, or 0. */
struct step_choice {
	struct presence present;
	uint64_t visits, period;
};

struct walker_results {
	struct presence present;
	const char *name;
	size_t number; /* its place in the log, and so in a site's `right` */
	const char *version; /* of another project's unwinder */
	uint64_t crashed_unjudged;
	struct walker_crashes crashes;
	struct tally all, in[POSITIONS];
	struct share share;
	struct intern stops; /* how many walks ended for each reason */
	site_list sites; /* the worst first, after results_finish() */
};

/* A rule of the CFI that gave a wrong value at one pc, and its first failure. */
struct wrong_rule {
	struct presence present;
	uint64_t pc, count, step, layout;
	const char *reg;
	uint64_t positions; /* a set */
	uint64_t truth, given;
	const char *fault;
};

/* What --registers found, in steps. */
struct rule_results {
	struct presence present;
	uint64_t right, wrong, no_rule, unjudged;
	ARRAY(struct wrong_rule) sites;
};

/* The `state` of a task. That of a run of several tasks holds their sums. */
struct results {
	struct presence present;
	uint64_t steps, unjudged, skipped;
	bool unentered; /* the program's entry point never ran */
	struct words only;
	struct step_choice choice;
	uint64_t max_stack; /* only from a saved --json, and 0 in 0.2.0's */
	struct position_steps positions;
	struct intern function_steps;
	struct intern module_judged; /* steps, by the module's name */
	uint64_t instructions; /* the distinct ones that were judged */
	struct intern distinct, module_instructions; /* see instructions.c */
	ARRAY(struct walker_results) walkers;

	struct rule_results rules; /* only of a task */

	/* Once the run has reported. */
	const char *identity; /* of the ELF file, or NULL */
	struct intern libraries; /* each name's value is its identity */

	struct baseline *baseline; /* in a whole run; NULL without --baseline */
};

extern const struct field position_steps_fields[], tally_fields[],
	site_fields[], walker_fields[], results_fields[], share_fields[],
	step_choice_fields[];

void results_take(struct run *run, const struct log_record *record);

/* Sorts the sites, and adds up the tasks. */
void results_finish(struct run *run);

/* NULL if there is no such walker. */
struct walker_results *results_walker(const struct results *results,
				      const char *name);

/* NULL if `walker` is, or if the log has no counts for that position. */
const struct tally *results_tally(const struct walker_results *walker,
				  int position);
bool results_have_positions(const struct walker_results *walker);

/* ANY_POSITION if there is none of that name. */
int results_position(const char *name);
const char *results_position_name(int position);

static inline const struct symbols *
results_site_symbols(const struct run *task, const struct site *site)
{
	return session_symbols(task, site->layout);
}

/*
 * From results_modules.c: a walker's verdicts at the pcs of one module, without
 * `claimed`. Returns false if none was judged there, or if the log has lost some.
 */
bool results_in_module(const struct run *task,
		       const struct walker_results *walker, const char *module,
		       struct verdict_counts *counts);

/* Fills in `libraries`. */
void results_identify_libraries(const struct run *task);

/* The step that shows a site: its example's, or else its first failure. */
uint64_t results_site_step(const struct site *site);

/* Whether `--only name` covers this function. */
bool results_covers(const char *name, const char *function);

/* From results_json.c. */
void results_emit(json_t *json, const struct run *run);
void results_load(struct results *results, const json_t *json);
