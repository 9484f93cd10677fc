/* framewalk bringup: its options, its reader of TAP, and what it expects. */
#pragma once

#include "base/emit.h"
#include "base/options.h"
#include "machine/machine.h"

struct bringup_options {
	struct common_options common;
	struct machine_options machine;
	struct words filters;
	struct words skips;
	struct words required;
	const char *baseline;
	const char *errata;
	const char *raw_event;
	bool list;
	bool quick;
	bool strict;
};

enum check_result {
	CHECK_PASSED,
	CHECK_FAILED,
	CHECK_SKIPPED,
	CHECK_KNOWN, /* it failed, as the errata table expects */
	CHECK_RESULTS
};

extern const char *const bringup_result_names[CHECK_RESULTS];

#define BRINGUP_FIRST_LINE "# framewalk bringup on "

struct skid_bucket {
	uint64_t from, to, count;
};

/* What the TAP does not say is NULL. */
struct check {
	const char *name;
	const char *cpu; /* its number */
	enum check_result result;
	const char *reason; /* for a skip */
	const char *expected, *seen, *spec, *erratum, *note;
	ARRAY(struct skid_bucket) skid;
};

/* Start with it zeroed. */
struct bringup_reader {
	struct words platform;
	ARRAY(struct check) checks;
	uint64_t totals[CHECK_RESULTS];
	uint64_t planned;

	bool begun; /* the boot loader's messages are over */
	bool has_plan;
	bool ended;
	const char *place; /* what the firmware has announced last */
	const char *bailed; /* why it gave up, if it did */
};

enum bringup_line {
	BRINGUP_NOISE,
	BRINGUP_FOREIGN, /* amid the TAP, such as the last words of an SBI */
	BRINGUP_PLAN,
	BRINGUP_VERDICT,
	BRINGUP_COMMENT,
};

/* From bringup_reader.c. */
enum bringup_line bringup_read_line(struct bringup_reader *reader,
				    const char *line);

/* An SBI may print during a check, and not end its line. The verdict follows that. */
const char *bringup_find_verdict(const struct bringup_reader *reader,
				 const char *line);

void bringup_emit(json_t *json, const struct bringup_reader *reader);

/* From bringup_names.c. In the order in which the checks run. */
struct words bringup_names(const struct isa *isa);

/* A line of --errata. */
struct user_erratum {
	const struct isa *isa; /* NULL for both */
	bool flaky;
	const char *pattern, *defect;
};

/* What --errata and --baseline say. */
struct bringup_gate {
	ARRAY(struct user_erratum) errata;
	struct bringup_reader saved[ISA_COUNT];
};

/* From bringup_rules.c. `only` is the ISA that will run, or NULL for both. */
struct bringup_gate bringup_read_gate(const struct bringup_options *options,
				      const struct isa *only);

/* The text of lib/bringup/rules.h for these checks, or NULL if none has a rule. */
const char *bringup_rules(const struct bringup_gate *gate,
			  const struct isa *isa, const struct words *names);
