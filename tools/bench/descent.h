/* A call chain through distinct functions, which records itself on the way. */
#ifndef DESCENT_H
#define DESCENT_H

#include <stddef.h>
#include <stdint.h>

/* The two depths, in chain entries. */
#define DESCENT_SHALLOW 16
#define DESCENT_DEEP 48

/* The return addresses of the calls in progress, outermost first. */
extern uint64_t descent_trail[DESCENT_DEEP];
extern size_t descent_count;

/* Each function of the chain starts with this. It owes nothing to a walker. */
#define DESCENT_ENTER()                   \
	(descent_trail[descent_count++] = \
		 (uintptr_t)__builtin_return_address(0))
#define DESCENT_LEAVE() (descent_count--)

typedef void descent_action(void);

/* Cut at these functions, the code falls into parts that the chain goes round. */
#define DESCENT_MODULES 4
typedef long descent_level(descent_action *action);
extern descent_level *const descent_splits[DESCENT_MODULES - 1];

/* For main() to call. In `action`, the chain has `depth` entries. */
void descent_run(int depth, descent_action *action);

#endif
