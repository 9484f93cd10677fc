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
	struct output page; /* html_file, which shows both ISAs */
};

static inline struct explain_options *explain_options(const struct run *run)
{
	return (struct explain_options *)run->options;
}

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
