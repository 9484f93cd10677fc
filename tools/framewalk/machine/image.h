/* A machine that links the job into the firmware, for a board. */
#pragma once

#include "machine/flat.h"
#include "machine/machine.h"

struct image_file {
	const struct isa *isa;
	const char *path;
	uint64_t base, end;
	const char *arguments;
};

/* Set all but `written`. */
struct image {
	struct machine machine; /* whose run() is image_write() */
	const char *path;
	const char *format; /* "elf", "bin" or "hex" */
	uint64_t base; /* 0 for each ISA's usual one */
	uint64_t ram; /* where the board's RAM begins */
	bool has_ram;
	bool quiet; /* do not say what was written */

	ARRAY(struct image_file)
	written;
};

struct machine_outcome image_write(struct machine *machine,
				   const struct machine_job *job);

/* From image_format.c. The forms in which `framewalk image` writes a linked firmware. */

/* `format` is "elf", "bin" or "hex". Fails if the image does not fit that form. */
void image_format_write(FILE *stream, const char *format, const struct isa *isa,
			const struct flat *flat);
