/*
 * Plays a run's parts to the walkers on the host, and scores them. It passes the
 * run's log on, with its own records in place of the firmware's scores, so verify
 * need not know where a walker ran.
 */
#pragma once

#include "machine/machine.h"
#include "machine/recording/archive.h"

struct player_plan {
	const char *source; /* of the parts, for messages */
	const struct isa *isa;
	size_t task_count;
	const struct walker_options *options;
	struct words walkers;
	bool has_firmware; /* it runs those that it can, and sends their walks */
	size_t max_stack, examples;
	uint64_t log_from; /* as in struct scores_config */
	uint64_t period; /* of --period, or 0 */
	uint32_t against; /* likewise */
	double timeout; /* or 0 */

	/* Unless `only` is NULL, the steps to walk are those that this allows. */
	const char *only;
	bool (*is_chosen)(const void *context, size_t task, uint64_t layout,
			  uint64_t pc);
	const void *context;
};

struct player;

struct player *player_open(const struct player_plan *plan);

/* Both give records to the job, and return false if it abandons the run. */
bool player_take_part(struct player *player, const struct part *part,
		      const struct machine_job *job);
bool player_take_record(struct player *player, const struct log_record *record,
			const struct machine_job *job);

/* Whether walking ended at the time-out. */
bool player_timed_out(const struct player *player);

/* How far all tasks have come. */
uint64_t player_steps(const struct player *player);

/* Ends the walkers' processes. */
void player_close(struct player *player);

/* Whether a record is one that the player writes anew: a score, or `visits`. */
bool player_is_score(const struct log_record *record);
