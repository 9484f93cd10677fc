/* What the files of `framewalk verify` share. All work on the run's JSON. */
#ifndef VERIFY_H
#define VERIFY_H

#include "report/report.h"

#define VERIFY_POSITIONS 5
#define VERIFY_FAILURES "truncated missing extra wrong crashed "

extern const char *const verify_positions[VERIFY_POSITIONS];

/* ---- results.c: from records to JSON ---- */

void results_take(struct run *run, const struct log_record *record);

/* Sorts and names the sites, and adds up the tasks. */
void results_finish(struct run *run);

/* `json` is that of a run or of a task. NULL if it has no such walker. */
json_t *results_walker(const json_t *json, const char *name);
size_t results_walker_count(const json_t *json);

/* The counts of a walker in one position, or in all if that is NULL. */
json_t *results_tally(const json_t *walker, const char *position);
uint64_t results_failures(const json_t *tally);

/* The step that shows a site: its example's, or else its first failure. */
uint64_t results_site_step(const json_t *site);

/* Whether `--only name` covers this function. */
bool results_covers(const char *name, const char *function);

/* ---- steps_file.c: --steps ---- */

void steps_file_open(const struct run *run);
void steps_file_take(const struct run *run, const struct log_record *record);
void steps_file_commit(void);

/* ---- require.c: --require ---- */

struct requirement {
	const char *text; /* as it was given */
	const char *walker;
	const char *position; /* NULL for all */
};

/* Fails if one names no walker or no position. The list ends with no text. */
const struct requirement *require_list(const struct options *options);

/* Whether the walker must be exact in this position; if NULL, in any. */
bool require_covers(const struct options *options, const char *walker,
		    const char *position);

/* Returns NULL if it is met or is for the other ISA, else why it is not. */
const char *require_failure(const struct run *run,
			    const struct requirement *requirement);

/* Says which requirements failed, and what they left out. False if any did. */
bool require_conclude(const struct run *run);

/* ---- baseline*.c: --baseline. Without it, these do nothing. ---- */

/* Fails unless the file has results to compare with these walkers'. */
void baseline_open(const struct run *run, const struct words *walkers);

/* The file's run for this ISA, or NULL; and one task of it. */
const json_t *baseline_saved(void);
const json_t *baseline_saved_task(size_t number);

/* Sets "baseline" in the run's JSON. */
void baseline_compare(struct run *run);

/* Returns NULL if nothing is worse, else why the check fails. */
const char *baseline_failure(const struct run *run);

/* ---- verify_report.c ---- */

/* How many of each walker's sites the report shows. */
size_t verify_sites_shown(const struct options *options);

/* Those sites, from a walker whose sites are sorted. The caller owns the array. */
json_t *verify_pick_sites(const struct run *task, const json_t *walker);

void verify_print(const struct run *run);

/* What got worse and better. Each line starts with `margin`. */
void verify_print_changes(const struct run *run, const char *margin);

/* ---- hint.c ---- */

/* The `explain` command that shows this walker at this step, ready for a shell. */
char *hint_command(const struct run *task, const char *walker, uint64_t step);

/* ---- tap.c: --tap ---- */

void tap_print(const struct run *run);
void tap_end(enum status status);

#endif
