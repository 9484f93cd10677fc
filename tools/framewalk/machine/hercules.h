/* Hercules, a second implementation of s390x, in QEMU's place. */
#ifndef HERCULES_H
#define HERCULES_H

#include "machine/machine.h"

/* Its stdin takes commands: one that boots, and one that asks for a stop. */
#define HERCULES_BOOT "ipl ./firmware.ins\n"
#define HERCULES_STOP ".q\n"

bool hercules_is_chosen(const struct options *options);

/* Also writes the files that it will load. */
struct words hercules_command(const struct qemu_job *job);

/* Start with it zeroed. */
struct hercules_console {
	struct buffer line; /* the firmware's, as far as it has come */
	bool active; /* the firmware has started */
	bool unfinished;
	char *complaint; /* why nothing more will come, or NULL */
};

/*
 * Takes a line of Hercules's output, with its newline. Returns true if that
 * completes one of the firmware's, in console->line.
 */
bool hercules_take_line(struct hercules_console *console, const char *line,
			size_t size);

#endif
