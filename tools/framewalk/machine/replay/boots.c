/*
 * Records are numbered from 0 in each boot, so a number that falls shows a new
 * boot even if its first lines are lost, and one that skips ahead counts the losses.
 *
 * The file is read only once, since it may be a pipe, or still be growing.
 */
#include "machine/replay/boots.h"

#include <unistd.h>

#include "base/cleanup.h"
#include "machine/replay/capture.h"

#define HEADER LOG_PREFIX "0 log format="

struct splitter {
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

static void close_boot(struct splitter *splitter)
{
	struct boot *boot = &splitter->current;

	if (boot->number && !boot->ended) {
		boot->damaged += splitter->unreadable;
		splitter->unreadable = 0;
	}
	if (splitter->wanted ?
		    boot->number == splitter->wanted :
		    is_complete(boot) || !is_complete(&splitter->chosen))
		splitter->chosen = *boot;
}

static void open_boot(struct splitter *splitter)
{
	close_boot(splitter);
	splitter->current = (struct boot){
		.number = splitter->current.number + 1,
		.first_line = splitter->capture.lines + 1,
		.last_line = splitter->capture.lines + 1,
		.spool = splitter->spool,
		.offset = splitter->spooled,
	};
	splitter->next = 0;
}

static void take_damaged(struct splitter *splitter, const char *text)
{
	uint64_t format = text_starts(text, HEADER) ?
				  strtoull(text + strlen(HEADER), NULL, 10) :
				  0;

	/* A later format may have another kind of checksum. */
	if (format > LOG_FORMAT) {
		open_boot(splitter);
		splitter->current.format = format;
	}
	splitter->unreadable++;
}

static void count_record(struct splitter *splitter,
			 const struct log_record *record)
{
	struct boot *boot = &splitter->current;
	uint64_t lost, damaged;

	if (!boot->number || boot->ended || !record->number ||
	    record->number < splitter->next)
		open_boot(splitter);
	/* A damaged line counts as a loss only if a number is missing. */
	lost = record->number - splitter->next;
	damaged = lost < splitter->unreadable ? lost : splitter->unreadable;
	boot->damaged += damaged;
	boot->missing += lost - damaged;
	boot->records++;
	boot->last_line = splitter->capture.lines + 1;
	boot->ended = log_is(record, "end");
	if (log_is(record, "log"))
		boot->format = log_number(record, "format");
	splitter->next = record->number + 1;
	splitter->unreadable = 0;
	splitter->gap = 0;
}

/* A terminal that redraws its line may save it twice. */
static bool is_repeat(const struct splitter *splitter,
		      const struct log_record *record, const char *trailer)
{
	return splitter->current.records &&
	       record->number + 1 == splitter->next &&
	       memcmp(trailer, splitter->last_trailer, LOG_TRAILER_SIZE) == 0;
}

static void take_line(void *context, char *text, size_t size, bool whole)
{
	struct splitter *splitter = context;
	char *copy = memcpy(resize(NULL, size, 1), text, size);
	struct log_record record;

	if (!whole || log_parse_line(copy, size, &record) != LOG_RECORD ||
	    record.number >= INT64_MAX) {
		take_damaged(splitter, text);
	} else if (!is_repeat(splitter, &record,
			      text + size - LOG_TRAILER_SIZE)) {
		count_record(splitter, &record);
		memcpy(splitter->last_trailer, text + size - LOG_TRAILER_SIZE,
		       LOG_TRAILER_SIZE);
		fwrite(text, 1, size, splitter->spool);
		fputc('\n', splitter->spool);
		splitter->spooled += (off_t)size + 1;
	}
	free(copy);
}

static void read_all(struct splitter *splitter, int fd, const char *name)
{
	char bytes[1 << 16];
	ssize_t size;

	while ((size = read(fd, bytes, sizeof(bytes))) > 0) {
		splitter->gap += (size_t)size;
		capture_feed(&splitter->capture, bytes, (size_t)size);
		if (splitter->gap > (size_t)BOOTS_MAX_GAP_MB << 20)
			fail_input(
				"%s has more than %d MB without a record of a framewalk log",
				name, BOOTS_MAX_GAP_MB);
	}
	if (size < 0)
		fail_input("%s: %m", name);
	capture_end(&splitter->capture);
	close_boot(splitter);
}

static const char *why_empty(const struct splitter *splitter)
{
	if (splitter->capture.saw_tap)
		return "it is bringup's TAP, which needs no decoding";
	if (splitter->unreadable)
		return "every line that looks like a record is damaged";
	return "no line looks like \"" LOG_PREFIX "0 log ...\"";
}

struct boot boots_pick(int fd, const char *name, uint64_t wanted)
{
	const char *path = cleanup_scratch_path("records");
	struct splitter splitter = {
		.capture = { .take = take_line, .context = &splitter },
		.spool = fopen(path, "w+e"),
		.wanted = wanted,
	};
	uint64_t boots;

	if (splitter.spool)
		read_all(&splitter, fd, name);
	if (!splitter.spool || fflush(splitter.spool) || ferror(splitter.spool))
		fail_run("cannot write %s: %m", path);
	boots = splitter.current.number;
	if (!boots)
		fail_input("%s holds no framewalk log: %s", name,
			   why_empty(&splitter));
	if (wanted > boots)
		fail_input("there is no --boot %" PRIu64 ": %s holds %" PRIu64
			   " boot%s",
			   wanted, name, boots, boots == 1 ? "" : "s");
	splitter.chosen.boots = boots;
	return splitter.chosen;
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
			fail_run("cannot read back a temporary file");
		if (!take(context, &record))
			break;
	}
	free(line);
}
