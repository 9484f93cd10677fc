/* A finished walk, whoever made it. */
#ifndef JUDGE_WALK_H
#define JUDGE_WALK_H

#include "lib/judge/verdict.h"

/* Why a walker gave no chain. */
struct walk_failure {
	const char *cause; /* NULL if it was retired, and so not run */
	uint64_t pc; /* in the walker; 0 if no one instruction is to blame */
	uint64_t address; /* that it could not access, or 0 */
	bool hung;
};

/* Its maker sets the verdict only to say whether it is VERDICT_CRASHED. */
struct walk {
	enum verdict verdict;
	enum fwalk_stop stop; /* unless it crashed */
	struct fwalk_chain chain;
	struct walk_failure failure; /* if it did */
};

/* A walker that has hung this often is retired. */
#define WALK_MAX_HANGS 100

static inline bool walk_claims(const struct walk *walk)
{
	return walk->verdict != VERDICT_CRASHED && walk->stop == FWALK_STOP_END;
}

#endif
