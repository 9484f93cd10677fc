/* What led a walker to its first mistake. */
#pragma once

#include "commands/explain/state.h"

struct mistake {
	struct model_state *state;
	const struct model_step *step;
	const struct model_walk *walk;
	enum {
		STOPS,
		SKIPS,
		ADDS,
		REPLACES,
	} kind;
	/* The first entry that is wrong or absent, and the frame that is due. */
	size_t entry;
	size_t skipped; /* frames */
	const struct model_read *source; /* of the entry, or NULL */
	size_t read_count; /* how many reads came before it */
};

/* The rest of the sentence, after what the walker did. NULL if nothing is known. */
const char *cause_describe(const struct mistake *mistake);
