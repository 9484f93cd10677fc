/*
 * A recording's file: a line that names the format, and then parts, compressed as
 * one zstd frame. docs/reference/recording.md describes them.
 */
#pragma once

#include <zstd.h>

#include "log_reader.h"
#include "machine/recording/cursor.h"

#define ARCHIVE_FORMAT 1

enum part_kind {
	PART_END,
	PART_HEAD, /* JSON: what a report must know of the command line */
	PART_FILE, /* a program, the vDSO, or a file that the task maps */
	PART_RECORD, /* of the log */
	PART_EVENTS,
	PART_KINDS
};

struct part {
	enum part_kind kind;
	uint64_t task;
	const char *name; /* a file's; else "" */
	struct cursor bytes;
};

struct archive_writer {
	FILE *stream; /* its owner checks it for errors */
	ZSTD_CCtx *zstd;
};

void archive_create(struct archive_writer *writer, FILE *stream);

/* PART_END completes the file. */
void archive_write(struct archive_writer *writer, const struct part *part);

struct archive_reader {
	ZSTD_DCtx *zstd;
	ZSTD_inBuffer input;
	bool is_drained; /* the frame has ended, with the right checksum */
	struct buffer plain;
	size_t taken; /* of `plain` */
};

/* Both return NULL, or what is wrong, as it follows the file's name. */
const char *archive_open(struct archive_reader *reader,
			 const struct buffer *file);
/* The part lasts until the next call. PART_END comes only if all is sound. */
const char *archive_read(struct archive_reader *reader, struct part *part);

void archive_close(struct archive_reader *reader);

/* The bytes of a PART_RECORD. Unpacking returns false if they are damaged. */
void archive_pack_record(struct buffer *bytes, const struct log_record *record);
bool archive_unpack_record(struct log_record *record, struct cursor bytes);
