/* framewalk bringup: what `image` needs of it, and its reader of TAP. */
#ifndef HOST_BRINGUP_H
#define HOST_BRINGUP_H

#include "program/isa.h"
#include "base/options.h"
#include "base/emit.h"

struct words bringup_boot_arguments(const struct options *options);

/* Start with it zeroed, but for `json`, which is filled in line by line. */
struct bringup_reader {
	json_t *json;
	bool begun; /* the boot loader's messages are over */
	bool planned;
	bool ended;
	char *place; /* what the firmware has announced last */
	char *bailed; /* why it gave up, if it did */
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

#endif
