#include "commands/record/sample_lines.h"

#include <linux/perf_event.h>

#include "fwalk.h"

/* A sample with a long skid arrives after at most this many later ones. */
#define WINDOW (FWALK_MAX_SKID + 1)

struct line_queue {
	/* Lines that came before earlier ones, by number modulo the window. */
	char *waiting[WINDOW];
	uint64_t next;
};

void sample_lines_open(struct sample_lines *lines, const struct run *run,
		       const char *path)
{
	if (!path)
		return;
	lines->output = session_open_output(run, path);
	lines->task_count = run->task_count;
	lines->queue = resize(NULL, run->task_count, sizeof(*lines->queue));
	for (size_t i = 0; i < run->task_count; i++)
		lines->queue[i] = (struct line_queue){ .next = 1 };
}

/* Stops waiting for the lines before `number`. */
static void write_before(struct line_queue *queue, uint64_t number,
			 FILE *stream)
{
	for (size_t i = 0; i < WINDOW && queue->next + i < number; i++) {
		char **line = &queue->waiting[(queue->next + i) % WINDOW];

		if (*line)
			fputs(*line, stream);
		free(*line);
		*line = NULL;
	}
	if (number > queue->next)
		queue->next = number;
}

static const char *boolean(bool value)
{
	return value ? "true" : "false";
}

static void write_chain(FILE *line, const struct sample *sample)
{
	fputs("\"chain\": [", line);
	if (sample->in_kernel) {
		fprintf(line, "\"0x%" PRIx64 "\"",
			(uint64_t)PERF_CONTEXT_KERNEL);
		for (size_t i = 0; i < sample->kernel_count; i++)
			fprintf(line, ", \"0x%" PRIx64 "\"", sample->chain[i]);
		fprintf(line, ", \"0x%" PRIx64 "\"",
			(uint64_t)PERF_CONTEXT_USER);
	}
	for (size_t i = sample->kernel_count; i < sample->count; i++)
		fprintf(line, "%s\"0x%" PRIx64 "\"",
			i || sample->in_kernel ? ", " : "", sample->chain[i]);
	fputc(']', line);
}

static char *format_line(const struct sample *sample, bool names_task)
{
	char *text;
	FILE *line = text_stream(&text);

	fprintf(line, "{\"sample\": %" PRIu64 ", \"step\": %" PRIu64 ", ",
		sample->number, sample->number * sample->period);
	if (names_task)
		fprintf(line, "\"task\": %zu, ", sample->task);
	if (sample->thread)
		fprintf(line, "\"thread\": %" PRIu64 ", ", sample->thread);
	fprintf(line,
		"\"address\": \"0x%" PRIx64
		"\", \"exact_address\": %s, \"claimed\": %s, \"stop\": \"%s\", ",
		sample->address, boolean(sample->exact_address),
		boolean(sample->claimed), sample->stop);
	if (sample->in_kernel)
		fprintf(line, "\"kernel\": true, \"kernel_stop\": \"%s\", ",
			sample->kernel_stop);
	write_chain(line, sample);
	fputs("}\n", line);
	fclose(line);
	return text;
}

void sample_lines_add(struct sample_lines *lines, const struct sample *sample)
{
	FILE *stream = lines->output.stream;
	struct line_queue *queue;

	if (!stream)
		return;
	queue = &lines->queue[sample->task];
	if (sample->number >= WINDOW)
		write_before(queue, sample->number - WINDOW + 1, stream);
	queue->waiting[sample->number % WINDOW] =
		format_line(sample, lines->task_count > 1);
	while (queue->next + 1 && queue->waiting[queue->next % WINDOW])
		write_before(queue, queue->next + 1, stream);
	output_check(&lines->output);
}

void sample_lines_finish(struct sample_lines *lines)
{
	for (size_t i = 0; i < lines->task_count; i++)
		write_before(&lines->queue[i], UINT64_MAX,
			     lines->output.stream);
	free(lines->queue);
}
