/* The boot arguments, which docs/reference/boot-arguments.md lists. */
#ifndef OPTIONS_H
#define OPTIONS_H

#include "lib/log/log_format.h"
#include "lib/sample/skid_model.h"

#define OPTIONS_MAX_LENGTH 895
#define OPTIONS_MAX_WALKERS 16

/* Names are checked by the modules that know them. Absent ones are NULL. */
struct options {
	const char *mode;
	const char *source;
	const char *event;
	const char *skid_policy;
	uint64_t max_steps;
	uint64_t max_stack;
	uint64_t stepping;
	uint64_t log_steps;
	uint64_t examples;
	uint64_t period; /* 0 if absent */
	uint64_t seed;
	const char *walkers[OPTIONS_MAX_WALKERS];
	size_t walker_count;
	bool no_walkers; /* so not the usual ones either: the host has some */
	struct skid_range skids[LOG_MAX_SKIDS];
	size_t skid_count;

	const char *culprit; /* the key that options_parse() refused */
	char text[OPTIONS_MAX_LENGTH + 1];
};

/* A key, and where its value goes: to `text`, or else to `number`. */
struct options_key {
	const char *key;
	const char **text;
	uint64_t *number;
	uint64_t least, most;
};

/* Adds a key that only one file needs. Its variable holds the default. */
#define BOOT_KEY(symbol, ...)                                  \
	static const struct options_key symbol __attribute__(( \
		used, aligned(8), section("boot_keys"))) = { __VA_ARGS__ }

/* Returns NULL, or what is wrong with `culprit`. */
const char *options_parse(struct options *options, const char *arguments);

#endif
