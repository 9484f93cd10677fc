#include "machine/recording/playback.h"

#include <sys/stat.h>

#include "base/cleanup.h"
#include "base/phrase.h"
#include "base/process.h"

#define LARGEST_FILE ((size_t)4 << 30)
#define PROGRESS_INTERVAL 0.5 /* seconds */

static void insist(const struct playback *playback, const char *problem)
{
	if (problem)
		fail_input("%s %s", playback->name, problem);
}

/* Returns false after the last. */
static bool read_part(const struct playback *playback,
		      struct archive_reader *reader, struct part *part)
{
	insist(playback, archive_read(reader, part));
	return part->kind != PART_END;
}

static struct machine_outcome play(struct machine *machine,
				   const struct machine_job *job)
{
	struct playback *playback = (struct playback *)machine;
	double shown = process_clock();
	struct archive_reader reader;
	struct part part;

	insist(playback, archive_open(&reader, &playback->file));
	cleanup_defer_interrupt(true);
	while (read_part(playback, &reader, &part) &&
	       player_take_part(playback->player, &part, job)) {
		if (process_clock() - shown < PROGRESS_INTERVAL)
			continue;
		shown = process_clock();
		message_progress("%s: %s steps", job->isa->name,
				 phrase_count(player_steps(playback->player)));
	}
	cleanup_defer_interrupt(false);
	archive_close(&reader);
	return (struct machine_outcome){
		.failure =
			playback->was_stopped ?
				"the recorded run was stopped before its end" :
				NULL,
		.status = STATUS_RUN_FAILED,
		.timed_out = player_timed_out(playback->player),
	};
}

static void unpack_program(struct playback *playback, const struct part *part)
{
	char *path = cleanup_scratch_path(
		text_format("recorded-%" PRIu64 ".elf", part->task));

	file_write(path, part->bytes.at, cursor_left(&part->bytes));
	words_add(&playback->programs, path);
	words_add(&playback->program_names, phrase_utf8(part->name));
}

/*
 * The sysroot gets no link, so a path without ".." stays inside it. Where the task
 * has had two files under one name, reports need only the first, which is the host's.
 */
static void unpack_library(const struct playback *playback,
			   const struct part *part)
{
	char *path = text_format("%s%s/", playback->sysroot, part->name);
	FILE *stream;

	if (*part->name != '/' ||
	    strstr(path + strlen(playback->sysroot), "/../"))
		return;
	path[strlen(path) - 1] = '\0';
	for (char *slash = path + strlen(playback->sysroot);
	     (slash = strchr(slash + 1, '/'));)
		mkdir(text_until(path, slash), 0700);
	stream = fopen(path, "wxe");
	if (!stream)
		return;
	fclose(stream);
	file_write(path, part->bytes.at, cursor_left(&part->bytes));
}

static bool says_stopped(const struct part *part)
{
	struct log_record record;

	return archive_unpack_record(&record, part->bytes) &&
	       log_is(&record, "end") &&
	       text_equal(log_text(&record, "result"), "stopped");
}

void playback_open(struct playback *playback, const char *path)
{
	bool is_stdin = text_equal(path, "-");
	struct archive_reader reader;
	struct part part;

	*playback = (struct playback){
		.machine = { play, .gives_log = true },
		.name = is_stdin ? "stdin" : path,
		.file = file_read_up_to(is_stdin ? "/dev/stdin" : path,
					LARGEST_FILE),
		.sysroot = cleanup_scratch_path("sysroot"),
	};
	mkdir(playback->sysroot, 0700);
	insist(playback, archive_open(&reader, &playback->file));
	while (read_part(playback, &reader, &part)) {
		if (part.kind == PART_HEAD && !playback->head)
			playback->head = json_loadb((const char *)part.bytes.at,
						    cursor_left(&part.bytes), 0,
						    NULL);
		else if (part.kind == PART_FILE &&
			 part.task == playback->programs.count)
			unpack_program(playback, &part);
		else if (part.kind == PART_FILE)
			unpack_library(playback, &part);
		else if (part.kind == PART_RECORD)
			playback->was_stopped |= says_stopped(&part);
	}
	archive_close(&reader);
	if (!playback->head || !playback->programs.count)
		insist(playback, "is damaged: it has no head, or no program");
}
