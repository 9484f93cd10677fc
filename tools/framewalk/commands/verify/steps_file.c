/* A line of --steps is made of a `step` record and the `walk`s after it. */

#include "commands/verify/verify.h"

static struct steps_file {
	struct output output;
	bool line_open;
	struct buffer verdicts;
	struct buffer stops;
} file;

void steps_file_open(const struct run *run)
{
	file.line_open = false;
	file.verdicts.size = file.stops.size = 0;
	file.output = session_open_output(run, verify_options(run)->steps_file);
}

static void end_line(void)
{
	if (file.line_open)
		fprintf(file.output.stream,
			"}, \"verdicts\": {%s}, \"stops\": {%s}}\n",
			file.verdicts.size ? file.verdicts.bytes : "",
			file.stops.size ? file.stops.bytes : "");
	file.verdicts.size = file.stops.size = 0;
	file.line_open = false;
}

/* As a JSON array, faster than jansson would. */
static void write_chain(FILE *stream, const struct log_record *record,
			const char *key)
{
	struct numbers chain = fields_list(record, key);

	fputc('[', stream);
	for (size_t i = 0; i < chain.count; i++)
		fprintf(stream, "%s\"0x%" PRIx64 "\"", i ? ", " : "",
			chain.item[i]);
	fputc(']', stream);
	free(chain.item);
}

static void take_step(const struct run *run, const struct log_record *record)
{
	FILE *stream = file.output.stream;

	end_line();
	fprintf(stream, "{\"step\": %s, ", log_text(record, "n"));
	if (run->task_count > 1)
		fprintf(stream, "\"task\": %zu, ",
			session_task(run, record)->number);
	if (log_find(record, "thread"))
		fprintf(stream, "\"thread\": %" PRIu64 ", ",
			log_number(record, "thread"));
	if (log_number(record, "unjudged"))
		fputs("\"unjudged\": true, ", stream);
	if (log_find(record, "position"))
		fprintf(stream, "\"position\": \"%s\", ",
			log_text(record, "position"));
	fputs("\"truth\": ", stream);
	write_chain(stream, record, "truth");
	fputs(", \"chains\": {", stream);
	file.line_open = true;
}

static void add_member(struct buffer *members, const struct log_record *record,
		       const char *key)
{
	char text[256];
	int size = snprintf(text, sizeof(text), "%s\"%.128s\": \"%.48s\"",
			    members->size ? ", " : "",
			    log_text(record, "walker"), log_text(record, key));

	if (log_find(record, key))
		buffer_add(members, text, (size_t)size);
}

static void take_walk(const struct log_record *record)
{
	fprintf(file.output.stream,
		"%s\"%s\": ", file.verdicts.size ? ", " : "",
		log_text(record, "walker"));
	write_chain(file.output.stream, record, "chain");
	add_member(&file.verdicts, record, "verdict");
	add_member(&file.stops, record, "stop");
}

void steps_file_take(struct run *run, const struct log_record *record)
{
	if (log_is(record, "step") && file.output.stream)
		take_step(run, record);
	else if (log_is(record, "walk") && file.line_open)
		take_walk(record);
	if (file.output.stream && ferror(file.output.stream)) {
		session_fail(run, output_abandon(&file.output));
		file.line_open = false;
	}
}

void steps_file_commit(struct run *run)
{
	struct output *output = &file.output;

	end_line();
	session_fail(run, output_try_commit(&output, 1));
}
