/* Divides a captured log into boots, and picks one. */
#pragma once

#include <stdio.h>

#include "log_reader.h"

/* The most that may lie between two whole records, the second included. */
#define BOOTS_MAX_GAP_MB 64

struct boot {
	uint64_t number; /* from 1 */
	uint64_t boots; /* in the whole file */
	uint64_t first_line, last_line;
	uint64_t format; /* 0 if the first record is lost */
	bool ended;
	/* Lost records: those whose line is damaged, and those that have no line. */
	uint64_t damaged, missing;

	/* Its whole records are kept in a scratch file, a line each. */
	FILE *spool;
	off_t offset;
	uint64_t records;
};

/*
 * Reads `fd` to its end. With a `wanted` of 0, takes the last boot that reached
 * its end, or else the last. Fails with a message that names the file.
 */
struct boot boots_pick(int fd, const char *name, uint64_t wanted);

/* Calls `take` for each of the boot's records, for as long as it returns true. */
void boots_replay(const struct boot *boot,
		  bool (*take)(void *context, const struct log_record *record),
		  void *context);
