/* Which of a Linux tree's headers are used. An empty file stands in for each other. */
#pragma once

#include "base/text.h"

/* Set all but `seen`. */
struct linux_headers {
	struct words directories; /* where the architecture's are found */
	const char *generic; /* the tree's include/ */
	const char *blanks; /* a directory for the empty ones */
	struct words seen;
};

/* Provides every header that `sources` may include, and adds the compiler's flags. */
void linux_headers_provide(struct linux_headers *headers,
			   const struct words *sources, struct words *flags);
