/* What explain keeps for one ISA, as its run's `state`. */
#ifndef SHARE_H
#define SHARE_H

#include "commands/explain/core.h"
#include "commands/explain/model.h"
#include "commands/explain/recording.h"
#include "commands/explain/target.h"

struct share {
	struct target target;
	struct recording recording;
	struct core core;
	struct model model;
	uint64_t steps, visits; /* how far the run got */
	bool is_shown;
	struct output svg, core_file, core_program;
};

#endif
