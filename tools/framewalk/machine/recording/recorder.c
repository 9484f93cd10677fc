#include "machine/recording/recorder.h"

static bool give(struct recorder_run *run, struct part part)
{
	if (run->output.stream)
		archive_write(&run->writer, &part);
	if (run->output.stream && ferror(run->output.stream)) {
		run->failure = output_abandon(&run->output);
		*run->job->must_stop = true;
	}
	return !run->player || player_take_part(run->player, &part, run->job);
}

static void give_file(struct recorder_run *run, uint64_t task, const char *name,
		      const void *bytes, size_t size)
{
	give(run,
	     (struct part){ PART_FILE, task, name, cursor_over(bytes, size) });
}

static void start(struct recorder_run *run)
{
	const struct buffer *vdso = &program_of_vdso(run->job->isa)->image;
	uint64_t task = 0;

	if (run->output.stream) {
		archive_create(&run->writer, run->output.stream);
		give(run, (struct part){
				  PART_HEAD, 0, "",
				  cursor_over(run->head, strlen(run->head)) });
	}
	for (const struct program *program = run->job->program; program;
	     program = program->next_task, task++) {
		give_file(run, task, program->name, program->image.bytes,
			  program->image.size);
		give_file(run, task, "[vdso]", vdso->bytes, vdso->size);
	}
}

static void take_file(struct recorder_run *run, const struct log_record *record)
{
	const struct log_field *data = log_find(record, "data");
	const char *path = log_text(record, "path");
	struct buffer file = { 0 };

	if (!data && files_read(run->files, path, PROGRAM_MODULE_LIMIT,
				&file) != BUNDLE_GIVEN)
		fail_run("%s, which the task maps, can no longer be read",
			 files_host_path(run->files, path));
	give_file(run, log_number(record, "task"), path,
		  data ? data->value : file.bytes,
		  data ? data->size : file.size);
	free(file.bytes);
}

static bool take_events(struct recorder_run *run,
			const struct log_record *record)
{
	static uint8_t values[UINT8_MAX + 1];
	const char *text = log_text(record, "data");
	uint8_t *bytes = resize(NULL, strlen(text), 1);
	unsigned int bits = 0, count = 0;
	size_t size = 0;
	bool goes_on;

	for (uint8_t i = 0; !values['/'] && EVENT_DIGITS[i]; i++)
		values[(uint8_t)EVENT_DIGITS[i]] = i;
	for (; *text; text++) {
		bits = bits << 6 | values[(uint8_t)*text];
		count += 6;
		if (count >= 8)
			bytes[size++] = (uint8_t)(bits >> (count -= 8));
	}
	goes_on = give(run,
		       (struct part){ PART_EVENTS, log_number(record, "task"),
				      "", cursor_over(bytes, size) });
	free(bytes);
	return goes_on;
}

/* A recording is of the task's run, whichever walkers were there. */
static void save_record(struct recorder_run *run,
			const struct log_record *record)
{
	struct buffer bytes = { 0 };

	if (player_is_score(record) || log_is(record, "table") ||
	    log_is(record, "log") || log_is(record, "progress") ||
	    log_is(record, "read"))
		return;
	archive_pack_record(&bytes, record);
	archive_write(&run->writer,
		      &(struct part){ PART_RECORD, 0, "",
				      cursor_over(bytes.bytes, bytes.size) });
	free(bytes.bytes);
}

static bool take(void *context, const struct log_record *record)
{
	struct recorder_run *run = context;
	const struct machine_job *job = run->job;

	if (log_is(record, "read") && !log_number(record, "task"))
		run->repeating = false;
	if (log_is(record, "events"))
		return run->repeating || take_events(run, record);
	if (log_is(record, "file")) {
		if (!run->repeating)
			take_file(run, record);
		return true;
	}
	if (run->output.stream && !run->repeating)
		save_record(run, record);
	return run->player ? player_take_record(run->player, record, job) :
			     job->take(job->context, record);
}

static struct buffer answer(void *context, const char *what, const char *path,
			    size_t room)
{
	const struct machine_job *job = ((struct recorder_run *)context)->job;

	return job->answer(job->context, what, path, room);
}

/* A task that reads its input is booted again, and repeats itself up to there. */
static struct machine_outcome record(struct machine *machine,
				     const struct machine_job *job)
{
	struct recorder *recorder = (struct recorder *)machine;
	struct recorder_run *run = &recorder->run;
	struct machine_job inner = *job;
	struct machine_outcome outcome;

	run->job = job;
	run->repeating = run->has_booted;
	if (!run->has_booted)
		start(run);
	run->has_booted = true;
	inner.take = take;
	inner.answer = job->answer ? answer : NULL;
	inner.context = run;
	outcome = recorder->inner->run(recorder->inner, &inner);
	outcome.timed_out |= run->player && player_timed_out(run->player);
	return outcome;
}

void recorder_init(struct recorder *recorder, struct machine *inner)
{
	*recorder = (struct recorder){ .machine = *inner, .inner = inner };
	recorder->machine.run = record;
}

const char *recorder_commit(struct recorder *recorder)
{
	struct recorder_run *run = &recorder->run;
	struct output *output = &run->output;

	if (!output->stream)
		return run->failure;
	archive_write(&run->writer,
		      &(struct part){ PART_END, 0, "", cursor_over(NULL, 0) });
	return output_try_commit(&output, 1);
}
