/* The options of `framewalk explain`, and what it keeps for each ISA. */
#pragma once

#include "commands/explain/core.h"
#include "commands/explain/model.h"
#include "commands/explain/recording.h"
#include "commands/explain/target.h"
#include "commands/mode.h"

struct explain_options {
	struct session_options session;
	const char *at;
	const char *hit;
	const char *step;
	const char *thread;
	const char *from;
	const char *to;
	const char *html_file;
	const char *svg_file;
	const char *core_file;
	bool no_labels;
	bool history;
	struct words only;
	const char *visits, *period;
	struct output page; /* html_file, which shows both ISAs */
};

static inline struct explain_options *explain_options(const struct run *run)
{
	return (struct explain_options *)run->options;
}

/* What verify's walker gave at the step, in the log's words. */
struct past_walk {
	const char *walker, *verdict, *chain;
	const char *stop, *cause; /* one of them is NULL */
};

/* The run's `state`. */
struct explanation {
	const char *flags; /* the compiler and its flags */
	struct target target;
	struct recording recording;
	struct core core;
	struct model model;
	uint64_t steps, visits; /* how far the run got */
	uint64_t thread_end; /* one more than --thread's last step, or 0 */
	uint64_t from, span; /* of a page whose end was left open */
	ARRAY(struct past_walk) past_walks;
	bool is_shown;
	struct output svg, core_file, core_program;
};

/* From choice.c: which steps were asked for, and whether the run had them. */

/* Fails unless the options choose a step or a range, in just one way. */
void choice_check(const struct explain_options *options);

void choice_boot_arguments(struct run *run);

/* NULL if the log has those steps. */
const char *choice_problem(const struct run *run);

/* Sets the model's `first`, `end` and `focus`, and says if steps are left out. */
void choice_fit_page(const struct run *run);

/* From history.c: --history, and the walkers that the firmware cannot run here. */

void history_check(struct explain_options *options);

/* Runs verify if need be. Returns those of the walkers that are for the firmware. */
struct words history_start(struct run *run, const struct words *walkers);

/* Sees each record first. Returns true if it has put another in its place. */
bool history_take(const struct run *run, const struct log_record *record);
