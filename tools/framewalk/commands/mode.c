#include "session/session.h"

#include <inttypes.h>

#include "walker/own_walker.h"
#include "report/report.h"

/* In a fault's chain, this many repeats of an entry become one line. */
#define LONG_RECURSION 3

void session_boot_argument(struct run *run, const char *key, const char *value)
{
	if (value)
		words_add(&run->boot_arguments,
			  text_format("%s=%s", key, value));
}

void session_one_walker(const struct options *options)
{
	own_walker_sole(options);
}

void session_boot_walker(struct run *run)
{
	session_boot_argument(run, "walkers", own_walker_sole(run->options));
}

static void annotate_fault(struct run *run, json_t *fault)
{
	json_t *list = json_pack("[O]", fault);

	annotate_place(fault, run->symbols,
		       result_to_address(json_object_get(fault, "pc")), false);
	annotate_instructions(list, run->program);
	annotate_chain(fault, "chain", run->symbols);
	json_decref(list);
}

static void print_frame(const struct run *run, const json_t *fault,
			size_t index)
{
	json_t *chain = json_object_get(fault, "chain");
	json_t *entry = json_array_get(chain, index);
	json_t *name =
		json_array_get(json_object_get(fault, "chain_names"), index);
	struct source_line source =
		symbols_line(run->symbols, result_to_address(entry),
			     annotate_is_return(chain, index, run->symbols));

	fprintf(stderr, "  #%-3zu %-10s %s", index, json_string_value(entry),
		json_equal(entry, name) ? SYMBOLS_UNKNOWN :
					  json_string_value(name));
	if (source.file)
		fprintf(stderr, " at %s:%d", source.file, source.line);
	fputc('\n', stderr);
}

static void print_fault(const struct run *run, const json_t *fault)
{
	const json_t *chain = json_object_get(fault, "chain");
	size_t count = json_array_size(chain);
	const char *stop = result_string(fault, "stop");

	if (json_object_get(fault, "instruction"))
		fprintf(stderr, "  instruction: %s\n",
			result_string(fault, "instruction"));
	for (size_t i = 0; i < count; i++) {
		size_t repeats = 0;

		print_frame(run, fault, i);
		while (json_equal(json_array_get(chain, i),
				  json_array_get(chain, i + repeats + 1)))
			repeats++;
		if (repeats >= LONG_RECURSION) {
			fprintf(stderr, "  ... the same, %zu more times\n",
				repeats);
			i += repeats;
		}
	}
	if (text_equal(stop, "full"))
		fputs("  ... and more, beyond --max-stack\n", stderr);
	else if (!text_equal(stop, "end"))
		fprintf(stderr, "  (the %s walker stopped here: %s)\n",
			result_string(fault, "walker"), stop);
}

struct run *session_task(const struct run *run, const struct log_record *record)
{
	uint64_t number = log_number(record, "task");

	if (number >= run->task_count)
		message_fail(STATUS_BAD_INPUT,
			     "the log speaks of task %" PRIu64
			     ", but has programs only for tasks below %zu",
			     number, run->task_count);
	return &run->task[number];
}

static bool is_silent(void)
{
	return session_stand_in() && session_stand_in()->silent;
}

static json_t *fault_of(const struct run *task)
{
	return json_object_get(task->json, "fault");
}

static void report(struct run *run, const struct mode *mode)
{
	const struct run *end = run->task + run->task_count;

	for (struct run *task = run->task; task < end; task++)
		if (fault_of(task))
			annotate_fault(task, fault_of(task));
	if (run->reported && mode->finish)
		mode->finish(run);
	if (run->reported && mode->print && !run->options->json) {
		message_end_line();
		report_heading(run);
		mode->print(run);
	}

	if (run->failure) {
		json_object_set_new(run->json, "error",
				    result_text(run->failure));
		message("%s: %s", run->program->isa->name, run->failure);
	}
	for (const struct run *task = run->task; task < end; task++) {
		if (fault_of(task) && task != run)
			fprintf(stderr, "  in %s:\n", report_task_name(task));
		if (fault_of(task))
			print_fault(task, fault_of(task));
	}
	if (run->reported && mode->conclude)
		mode->conclude(run);
}

void session_perform(struct run *run, const struct mode *mode)
{
	const struct options *options = run->options;

	session_boot_argument(run, "mode", mode->name);
	session_boot_argument(run, "max-steps", options->max_steps);
	session_boot_argument(run, "max-stack", options->max_stack);
	session_boot_argument(run, "source", options->source);
	session_boot_argument(run, "event", options->event);
	session_boot_argument(run, "stepper", options->stepper);
	if (mode->start)
		mode->start(run);

	session_boot(run, mode);
	message_clear_progress();
	if (run->status == STATUS_BAD_INPUT)
		message_fail(run->status, "%s: %s", run->program->isa->name,
			     run->failure);
	if (!is_silent())
		report(run, mode);
}

static void open_tasks(struct run *run)
{
	const struct program *program = run->program;

	run->task = resize(NULL, run->task_count, sizeof(struct run));
	for (size_t i = 0; program; i++, program = program->next_task) {
		run->task[i] = (struct run){
			.options = run->options,
			.program = program,
			.symbols = i ? symbols_open(program) : run->symbols,
			.json = json_pack("{sIso}", "task", (json_int_t)i,
					  "program",
					  result_text(program->name)),
			.number = i,
		};
		json_array_append_new(result_array(run->json, "tasks"),
				      run->task[i].json);
	}
}

size_t session_prepare(const struct options *options,
		       struct run runs[ISA_COUNT])
{
	struct program *programs = resize(NULL, ISA_COUNT, sizeof(*programs));
	size_t count = program_prepare(options, programs);

	for (size_t i = 0; i < count; i++) {
		const struct program *program = &programs[i];

		runs[i] = (struct run){
			.options = options,
			.program = program,
			.symbols = symbols_open(program),
			.json = json_pack("{ssso}", "arch", program->isa->name,
					  "program",
					  result_text(program->name)),
			.task = &runs[i],
			.task_count = 1 + options->tasks.count,
		};
		if (program->next_task)
			open_tasks(&runs[i]);
	}
	return count;
}

int session_run(const struct options *options, const struct mode *mode)
{
	struct run runs[ISA_COUNT];
	size_t count = session_prepare(options, runs);
	enum status worst = STATUS_DONE;
	json_t *results = json_array();
	int task_status = 0;

	for (struct run *run = runs; run < runs + count; run++) {
		if (run > runs && mode->print && !options->json && !is_silent())
			putchar('\n');
		session_perform(run, mode);
		json_array_append_new(results, run->json);
		if (run->status > worst)
			worst = run->status;
		for (size_t i = 0; i < run->task_count; i++)
			if (mode->transparent && !task_status)
				task_status = (int)result_number(
					run->task[i].json, "status");
	}
	if (options->json && !is_silent())
		result_print_json(results);
	return worst ? (int)worst : task_status;
}
