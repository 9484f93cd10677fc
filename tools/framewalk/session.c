#include "session.h"

#include "report.h"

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
	if (options->walkers.count > 1)
		message_fail(STATUS_BAD_INPUT, "%s takes only one --walker",
			     options->command->name);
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
	json_t *entry = json_array_get(json_object_get(fault, "chain"), index);
	json_t *name =
		json_array_get(json_object_get(fault, "chain_names"), index);
	struct source_line source =
		symbols_line(run->symbols, result_to_address(entry), index > 0);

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

static void run_one(struct run *run, const struct mode *mode)
{
	const struct options *options = run->options;
	const char *isa = run->program->isa->name;
	json_t *fault;

	session_boot_argument(run, "mode", mode->name);
	session_boot_argument(run, "max-steps", options->max_steps);
	session_boot_argument(run, "max-stack", options->max_stack);
	session_boot_argument(run, "source", options->source);
	session_boot_argument(run, "event", options->event);
	if (mode->start)
		mode->start(run);

	session_boot(run, mode);
	message_clear_progress();
	if (run->status == STATUS_BAD_INPUT)
		message_fail(run->status, "%s: %s", isa, run->failure);
	fault = json_object_get(run->json, "fault");
	if (fault)
		annotate_fault(run, fault);
	if (run->reported && mode->finish)
		mode->finish(run);
	if (run->reported && mode->print && !options->json) {
		message_end_line();
		report_heading(run);
		mode->print(run);
	}

	if (run->failure) {
		json_object_set_new(run->json, "error",
				    result_text(run->failure));
		message("%s: %s", isa, run->failure);
	}
	if (fault)
		print_fault(run, fault);
	if (run->reported && mode->conclude)
		mode->conclude(run);
}

int session_run(const struct options *options, const struct mode *mode)
{
	struct program programs[ISA_COUNT];
	size_t count = program_prepare(options, programs);
	enum status worst = STATUS_DONE;
	json_t *runs = json_array();
	int task_status = 0;

	for (size_t i = 0; i < count; i++) {
		const struct program *program = &programs[i];
		struct run run = {
			.options = options,
			.program = program,
			.symbols = symbols_open(program),
			.json = json_pack("{ssso}", "arch", program->isa->name,
					  "program",
					  result_text(program->name)),
		};

		if (i && mode->print && !options->json)
			putchar('\n');
		run_one(&run, mode);
		json_array_append_new(runs, run.json);
		if (run.status > worst)
			worst = run.status;
		if (mode->transparent && !task_status)
			task_status = (int)result_number(run.json, "status");
	}
	if (options->json)
		result_print_json(runs);
	return worst ? (int)worst : task_status;
}
