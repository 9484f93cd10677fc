/* What the supervisor and a direct walker's entry point exchange, at AREA_CALL. */
#ifndef DIRECT_CALL_H
#define DIRECT_CALL_H

#include "lib/fwalk/fwalk.h"
#include "lib/intask/area.h"

/* The entry point is called as backtrace() is. With no buffer, it runs the hooks. */
struct direct_call {
	struct fwalk_target target;
	struct fwalk_regs regs;
	struct direct_answer {
		struct fwalk_chain chain;
		enum fwalk_stop stop;
	} answer;
	struct direct_hooks {
		enum {
			DIRECT_INIT,
			DIRECT_MODULES
		} last; /* that has started */
		bool failed;
		char complaint[200];
	} hooks;
	/* A list, with no `program` yet. Each is followed by its path. */
	struct fwalk_file files[];
};

#endif
