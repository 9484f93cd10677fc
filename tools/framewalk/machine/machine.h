/* Boots the firmware under QEMU or Hercules, and delivers the records of its log. */
#ifndef QEMU_H
#define QEMU_H

#include "bundle.h"
#include "program/isa.h"
#include "log_reader.h"
#include "base/options.h"

#define QEMU_MEGABYTES 512

struct qemu_job {
	const struct options *options; /* for the machine and the time-out */
	const struct isa *isa;
	const char *firmware; /* an ELF file; NULL for firmware_build()'s */
	const char *icount_shift; /* NULL for the machine's usual one */
	struct bundle bundle;
	struct words boot_arguments;
	/* Takes each record. Returns false to abandon the run. */
	bool (*take)(void *context, const struct log_record *record);
	/*
	 * In place of take(), for a mode with no task and no log: takes each line
	 * of the console, without its ending. Returns false after the last.
	 */
	bool (*take_line)(void *context, const char *line);
	void *context;
};

struct qemu_outcome {
	/* NULL if the log reached its end, or the run was abandoned. */
	const char *failure;
	enum status status; /* what that failure deserves */
	bool timed_out;
};

struct qemu_outcome qemu_run(const struct qemu_job *job);

/* From qemu_command.c. The first also writes the files that it names. */
struct words qemu_command(const struct qemu_job *job);
struct buffer qemu_initrd(const struct qemu_job *job);
unsigned long qemu_cpu_count(const struct qemu_job *job);
const char *qemu_firmware(const struct qemu_job *job);

/* Seconds since some fixed moment. */
double qemu_clock(void);

#endif
