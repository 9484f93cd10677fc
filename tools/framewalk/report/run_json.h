/*
 * The parts of --json that every mode has. Keys are in the order in which the
 * firmware gives their records, so a mode's own go between these two calls.
 */
#pragma once

#include "session/session.h"

/* For a whole run or a task: "notices", "source" and "tables". */
void run_json_start(json_t *json, const struct run *run);

/* "fault", "modules", how it ended, and what a saved log has lost. */
void run_json_end(json_t *json, const struct run *run);

/* "module", "function", "offset", "file" and "line", as far as they are known. */
void run_json_place(json_t *json, const struct symbols *symbols, uint64_t pc);

/* The names of a chain's entries: ["main+0x1c", ...]. */
void run_json_names(json_t *json, const char *key,
		    const struct symbols *symbols, const struct numbers *chain);

/* "crashes", if the walker had any on this task. */
void run_json_crashes(json_t *json, const struct run *task, const char *walker,
		      const struct walker_crashes *crashes);
