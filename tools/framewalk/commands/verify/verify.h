/* What the files of `framewalk verify` share. */
#pragma once

#include "commands/mode.h"
#include "commands/verify/baseline.h"
#include "machine/recording/playback.h"

#define VERIFY_EXAMPLES 256 /* the firmware's default */

/* One --require. */
struct requirement {
	const char *text; /* as it was given */
	const char *walker;
	int position;
};

struct verify_options {
	struct session_options session;
	const char *baseline;
	struct words only;
	const char *visits, *period;
	bool registers;
	bool tap;
	const char *sites;
	const char *against;
	const char *steps_file;
	const char *save;
	ARRAY(struct requirement) requirements; /* from require_parse() */

	/* From verify_up_to(). */
	const char *log_from;
	void (*take)(void *context, const struct log_record *record);
	void *context;

	/* From replay. */
	struct playback *playback;
	ARRAY(struct words) recorded_hints; /* each task's hint_run() */
	struct words recorded_only;
};

/*
 * For explain: runs the task of `run` up to a step, with no report. take() gets `run`,
 * and each record. That step is the only one with `step` and `walk` records.
 */
void verify_up_to(struct run *run, struct verify_options *options,
		  uint64_t step,
		  void (*take)(void *run, const struct log_record *record));

/* The names of --only, or else those that the recording was made with. */
const struct words *verify_only(const struct verify_options *options);

size_t verify_max_stack(const struct run *run);

/* What replay and explain share with verify. */
extern const struct command verify_command;
extern const struct option_spec verify_in_task_group[], verify_pipe_group[],
	verify_report_group[];

static inline const struct verify_options *verify_options(const struct run *run)
{
	return (const struct verify_options *)run->options;
}

/* Whether a log from a board stands in for the run, so its walkers may be any. */
static inline bool verify_is_decoding(const struct verify_options *options)
{
	return machine_is_replay(session_machine(&options->session)) &&
	       !options->playback;
}

/* ---- host.c: --save, and walkers on the host ---- */

void host_prepare(struct verify_options *options);

/* Returns those of the walkers that are for the firmware. */
struct words host_start(struct run *run, const struct words *walkers);

/* Whether the host keeps this run's scores, in the firmware's place. */
bool host_scores(void);

void host_finish(struct run *run);

/* ---- steps_file.c: --steps ---- */

void steps_file_open(const struct run *run);
void steps_file_take(struct run *run, const struct log_record *record);
void steps_file_commit(struct run *run);

/* ---- only.c: --only ---- */

/* Fails if a name is of no function, in any module that the tasks load. */
void only_boot_arguments(struct run *run);

/* For replay, where the host chooses. Names are checked once the libraries are known. */
bool only_is_chosen(const void *context, size_t task, uint64_t layout,
		    uint64_t pc);
void only_check_names(const struct run *run);

/* ---- partial.c: --visits and --period ---- */

struct step_choice partial_choice(const struct verify_options *options);

/* Fails unless the run's baseline was made with the same choice. */
void partial_check_baseline(const struct run *run, struct step_choice choice);

void partial_print_skipped(const struct results *results);
void partial_print_shares(const struct results *results);
void partial_emit_share(json_t *json, const struct share *share);

/* ---- instructions.c ---- */

/* Counts a pc that was judged. */
void instructions_add(struct results *results, const struct symbols *symbols,
		      uint64_t pc);
void instructions_print(const struct run *task);
void instructions_emit(json_t *json, const struct run *run);

/* ---- registers.c: --registers ---- */

void registers_take(struct run *run, const struct log_record *record);
void registers_finish(const struct run *task);
void registers_print(const struct run *task);
void registers_emit(json_t *json, const struct run *task);

/* NULL unless a rule was wrong in that position. */
const char *registers_failure(const struct run *run, int position);

/* ---- require.c: --require ---- */

/* Fails if one names no walker or no position. It checks --against too. */
void require_parse(struct verify_options *options);

/* Whether the walker must be exact in this position, or in some if ANY_POSITION. */
bool require_covers(const struct run *run, const char *walker, int position);

/* Returns NULL if it is met or is for the other ISA, else why it is not. */
const char *require_failure(const struct run *run,
			    const struct requirement *requirement);

/* Says which requirements failed, and what they left out. False if any did. */
bool require_conclude(const struct run *run);

/* ---- verify_report.c ---- */

/* How many of each walker's sites the report shows. */
size_t verify_sites_shown(const struct run *run);

/* How many must keep an example for that. */
size_t verify_examples(const struct run *run);

/* Copies of those sites, from a walker whose sites are sorted. */
site_list verify_pick_sites(const struct run *task,
			    const struct walker_results *walker);

void verify_print(const struct run *run);

/* What got worse and better. Each line starts with `margin`. */
void verify_print_changes(const struct run *run, const char *margin);

/* ---- others.c: where other walkers are right ---- */

/*
 * Both are about one of the walker's sites, or about all if `site` is NULL. The
 * first gives "exact is right at 40, frame at 2", or NULL if none is ever right.
 */
const char *others_describe(const struct results *results,
			    const struct walker_results *walker,
			    const struct site *site);
void others_emit(json_t *json, const struct results *results,
		 const struct walker_results *walker, const struct site *site);

/* The bit of --against among these walkers, or 0. */
uint32_t others_bit(const struct run *run, const struct words *walkers);

/* The walker's sites that --against leaves, the worst first. */
site_list others_sites(const struct run *task,
		       const struct walker_results *walker);

/* ---- hint.c ---- */

/* The arguments with which `explain` repeats this task's run. */
struct words hint_run(const struct run *task);

/* The `explain` command that shows this walker at this step, ready for a shell. */
char *hint_command(const struct run *task, const char *walker, uint64_t step);

/* ---- tap.c: --tap ---- */

void tap_print(const struct run *run);
void tap_end(enum status status);
