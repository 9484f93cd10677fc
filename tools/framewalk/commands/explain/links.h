/*
 * Whether a walker was following frame pointers or the backchain, as far as its
 * reads show. Such a walker reads two words at fixed offsets from each link:
 * the next link, and a return address.
 */
#pragma once

#include "commands/explain/state.h"

enum links_role {
	LINKS_NO_ROLE,
	LINKS_NEXT,
	LINKS_ADDRESS,
};

struct links_step {
	enum links_role role;
	/* The word that held the link, or NULL if the register did. */
	const struct model_read *link;
};

/* How the walker came to make that read. */
struct links_step links_step(struct model_state *state,
			     const struct model_walk *walk,
			     const struct model_read *read);

struct links_path {
	bool is_followed; /* links lead from the register to the read */
	const struct model_read
		*bad; /* the first word on the way that is no link */
};

/* The way to a read. With `is_link`, the read is itself the last link. */
struct links_path links_path(struct model_state *state,
			     const struct model_walk *walk,
			     const struct model_read *read, bool is_link);

/* Whether the value is the link to one of the true frames. */
bool links_is_true(struct model_state *state, uint64_t value);
