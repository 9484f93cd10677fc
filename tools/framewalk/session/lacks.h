/* What a task lacks: a library or its loader, or a system call. */
#pragma once

#include "log_reader.h"
#include "program/isa.h"

struct run;

/* Start with it zeroed. */
struct lacks {
	struct words sought; /* the paths that its loader has tried, in vain */
	struct buffer said; /* with --preload: its last line on stderr */
	struct words calls; /* those that got ENOSYS */
};

/* Takes any record. Returns why the task could not be loaded, if it says so. */
const char *lacks_take(struct lacks *lacks, const struct run *run,
		       const struct log_record *record);
