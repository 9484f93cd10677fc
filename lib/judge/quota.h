/* `--visits`: how often each instruction, and each call, has been judged for it. */
#ifndef QUOTA_H
#define QUOTA_H

#include <stdbool.h>
#include <stdint.h>

#define QUOTA_BUCKETS 32768

/* Start with it zeroed, but for `visits`. */
struct quota {
	uint64_t visits;
	struct quota_use **bucket; /* QUOTA_BUCKETS of them, once one is used */
};

/* An instruction's pc, or a call's return address. module_steps.h says what a home is. */
struct quota_key {
	uint64_t address, home;
	bool is_call;
};

bool quota_is_left(const struct quota *quota, struct quota_key key);

/* Returns false if none is left. */
bool quota_take(struct quota *quota, struct quota_key key);

#endif
