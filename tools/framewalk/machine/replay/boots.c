/*
 * Records are numbered from 0 in each boot, so a number that falls shows a new
 * boot even if its first lines are lost, and one that leaps counts the losses.
 *
 * The file is read only once, since it may be a pipe, or still be growing.
 */
#include "machine/replay/boots.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "machine/replay/capture.h"
#include "base/cleanup.h"

#define HEADER LOG_PREFIX "0 log format="

struct division {
	struct capture capture;
	FILE *spool;
	off_t spooled;
	uint64_t wanted;
	struct boot current, chosen;
	uint64_t next; /* the number that the next record should have */
	char last_trailer[LOG_TRAILER_SIZE];
	uint64_t unreadable; /* damaged lines since the last whole record */
	size_t gap; /* bytes since then */
};

static bool is_complete(const struct boot *boot)
{
	return boot->ended || boot->format > LOG_FORMAT;
}

static void close_boot(struct division *division)
{
	struct boot *boot = &division->current;

	if (boot->number && !boot->ended) {
		boot->damaged += division->unreadable;
		division->unreadable = 0;
	}
	if (division->wanted ?
		    boot->number == division->wanted :
		    is_complete(boot) || !is_complete(&division->chosen))
		division->chosen = *boot;
}

static void open_boot(struct division *division)
{
	close_boot(division);
	division->current = (struct boot){
		.number = division->current.number + 1,
		.first_line = division->capture.lines + 1,
		.last_line = division->capture.lines + 1,
		.spool = division->spool,
		.offset = division->spooled,
	};
	division->next = 0;
}

static void take_damaged(struct division *division, const char *text)
{
	uint64_t format = text_starts(text, HEADER) ?
				  strtoull(text + strlen(HEADER), NULL, 10) :
				  0;

	/* A later format may have another kind of checksum. */
	if (format > LOG_FORMAT) {
		open_boot(division);
		division->current.format = format;
	}
	division->unreadable++;
}

static void count_record(struct division *division,
			 const struct log_record *record)
{
	struct boot *boot = &division->current;
	uint64_t lost, damaged;

	if (!boot->number || boot->ended || !record->number ||
	    record->number < division->next)
		open_boot(division);
	/* A line that only looks like a record, and hides none, is no loss. */
	lost = record->number - division->next;
	damaged = lost < division->unreadable ? lost : division->unreadable;
	boot->damaged += damaged;
	boot->missing += lost - damaged;
	boot->records++;
	boot->last_line = division->capture.lines + 1;
	boot->ended = log_is(record, "end");
	if (log_is(record, "log"))
		boot->format = log_number(record, "format");
	division->next = record->number + 1;
	division->unreadable = 0;
	division->gap = 0;
}

/* A terminal that redraws its line may save it twice. */
static bool is_repeat(const struct division *division,
		      const struct log_record *record, const char *trailer)
{
	return division->current.records &&
	       record->number + 1 == division->next &&
	       memcmp(trailer, division->last_trailer, LOG_TRAILER_SIZE) == 0;
}

static void take_line(void *context, char *text, size_t size, bool whole)
{
	struct division *division = context;
	char *copy = memcpy(resize(NULL, size, 1), text, size);
	struct log_record record;

	if (!whole || log_parse_line(copy, size, &record) != LOG_RECORD ||
	    record.number >= INT64_MAX) {
		take_damaged(division, text);
	} else if (!is_repeat(division, &record,
			      text + size - LOG_TRAILER_SIZE)) {
		count_record(division, &record);
		memcpy(division->last_trailer, text + size - LOG_TRAILER_SIZE,
		       LOG_TRAILER_SIZE);
		fwrite(text, 1, size, division->spool);
		fputc('\n', division->spool);
		division->spooled += (off_t)size + 1;
	}
	free(copy);
}

static void read_all(struct division *division, int fd, const char *name)
{
	char bytes[1 << 16];
	ssize_t size;

	while ((size = read(fd, bytes, sizeof(bytes))) > 0) {
		division->gap += (size_t)size;
		capture_feed(&division->capture, bytes, (size_t)size);
		if (division->gap > (size_t)BOOTS_MAX_GAP_MB << 20)
			message_fail(
				STATUS_BAD_INPUT,
				"%s has more than %d MB without a record of a framewalk log",
				name, BOOTS_MAX_GAP_MB);
	}
	if (size < 0)
		message_fail(STATUS_BAD_INPUT, "%s: %m", name);
	capture_end(&division->capture);
	close_boot(division);
}

static const char *why_empty(const struct division *division)
{
	if (division->capture.saw_tap)
		return "it is bringup's TAP, which needs no decoding";
	if (division->unreadable)
		return "every line that looks like a record is damaged";
	return "no line looks like \"" LOG_PREFIX "0 log ...\"";
}

struct boot boots_pick(int fd, const char *name, uint64_t wanted)
{
	const char *path = cleanup_scratch_path("records");
	struct division division = {
		.capture = { .take = take_line, .context = &division },
		.spool = fopen(path, "w+e"),
		.wanted = wanted,
	};
	uint64_t boots;

	if (division.spool)
		read_all(&division, fd, name);
	if (!division.spool || fflush(division.spool) || ferror(division.spool))
		message_fail(STATUS_RUN_FAILED, "cannot write %s: %m", path);
	boots = division.current.number;
	if (!boots)
		message_fail(STATUS_BAD_INPUT, "%s holds no framewalk log: %s",
			     name, why_empty(&division));
	if (wanted > boots)
		message_fail(STATUS_BAD_INPUT,
			     "there is no --boot %" PRIu64 ": %s holds %" PRIu64
			     " boot%s",
			     wanted, name, boots, boots == 1 ? "" : "s");
	division.chosen.boots = boots;
	return division.chosen;
}

void boots_replay(const struct boot *boot,
		  bool (*take)(void *context, const struct log_record *record),
		  void *context)
{
	struct log_record record;
	size_t capacity = 0;
	char *line = NULL;

	fseeko(boot->spool, boot->offset, SEEK_SET);
	for (uint64_t i = 0; i < boot->records; i++) {
		ssize_t size = getline(&line, &capacity, boot->spool);

		if (size < 0 ||
		    log_parse_line(line, (size_t)size, &record) != LOG_RECORD)
			message_fail(STATUS_RUN_FAILED,
				     "cannot read back a temporary file");
		if (!take(context, &record))
			break;
	}
	free(line);
}
