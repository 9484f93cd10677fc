/* framewalk explain: runs the task, and writes the outputs. */
#include "commands/explain/choice.h"
#include "program/compile.h"
#include "commands/explain/flags.h"
#include "walker/own_walker.h"
#include "commands/explain/page.h"
#include "commands/explain/explain.h"
#include "commands/explain/show.h"

static void check_options(const struct options *options)
{
	const struct output_option outputs[] = {
		{ "--html", options->html_file },
		{ "--svg", options->svg_file },
		{ "--core", options->core_file },
	};

	output_refuse_twins(outputs, COUNT_OF(outputs));
	if (!session_stand_in())
		choice_check(options);
}

static void start(struct run *run)
{
	const struct options *options = run->options;
	struct words walkers =
		own_walker_list(options, run->program->isa, NULL);

	session_boot_argument(run, "walkers", words_join(&walkers, ","));
	if (options->core_file)
		session_boot_argument(run, "dump", "1");
	choice_boot_arguments(run);
}

static void take(struct run *run, const struct log_record *record)
{
	struct share *share = run->state;

	recording_take(&share->recording, record);
	core_take(&share->core, record);
	if (log_is(record, "explain")) {
		share->steps = log_number(record, "steps");
		share->visits = log_number(record, "visits");
	}
}

static void refuse(struct run *run, const char *problem)
{
	message("%s: %s", run->program->isa->name, problem);
	message("%s: compiler: %s", run->program->isa->name,
		show_clean(result_string(run->json, "flags")));
	if (run->status != STATUS_DONE)
		return;
	run->status = STATUS_BAD_INPUT;
	json_object_set_new(run->json, "error", result_text(problem));
}

static void show_step(struct run *run, size_t index, json_t *object)
{
	static bool is_first = true;
	struct share *share = run->state;
	const struct model_step *step = model_step(&share->model, index);

	if (run->options->json) {
		show_json(object, step);
		return;
	}
	message_end_line();
	if (!is_first)
		putchar('\n');
	is_first = false;
	show_text(&share->model, step, !run->options->no_labels);
}

static void write_files(struct run *run)
{
	struct share *share = run->state;
	const struct buffer *image = &run->program->image;
	struct model *model = &share->model;
	struct output *const outputs[] = { &share->svg, &share->core_file,
					   &share->core_program };

	if (share->svg.stream)
		show_svg(share->svg.stream, model,
			 model_step(model, model->focus),
			 !run->options->no_labels);
	if (share->core_file.stream)
		core_write(share->core_file.stream, &share->core, run->program,
			   share->core_program.stream ?
				   path_name(share->core_program.path) :
				   run->program->name);
	if (share->core_program.stream) {
		struct words gdb = { 0 };

		fwrite(image->bytes, 1, image->size,
		       share->core_program.stream);
		WORDS_ADD(&gdb, "gdb-multiarch", share->core_program.path,
			  share->core_file.path);
		message("%s: to open the core: %s", run->program->isa->name,
			words_quote(&gdb));
	}
	output_commit_all(outputs, COUNT_OF(outputs));
}

/* With no step chosen, a page opens at main, and not in the start-up code. */
static size_t first_in_main(const struct run *run)
{
	const struct share *share = run->state;
	const struct recording *recording = &share->recording;

	for (size_t i = 0; i < recording->step_count; i++) {
		struct place place = symbols_place(
			run->symbols, recording->step[i].pc, false);

		if (place.function && !place.offset &&
		    text_equal(place.function, "main"))
			return i;
	}
	return 0;
}

static void conclude(struct run *run)
{
	struct share *share = run->state;
	const struct recording *recording = &share->recording;
	const char *problem = choice_problem(run);

	if (problem) {
		refuse(run, problem);
		return;
	}
	share->is_shown = true;
	model_open(&share->model, run->program, run->symbols,
		   &share->recording);
	share->model.flags = result_string(run->json, "flags");
	if (recording->has_focus)
		show_step(run, recording->focus, run->json);
	else if (run->options->html_file)
		share->model.focus = first_in_main(run);
	else
		for (size_t i = 0; i < recording->step_count; i++)
			show_step(run, i, result_append(run->json, "range"));
	write_files(run);
}

static bool is_built_here(const struct options *options)
{
	const char *first = options->inputs.word[0];

	return compile_is_source(first) || compile_is_object(first);
}

/* Everything that can be refused without running. */
static void prepare(struct run *run, struct share *share)
{
	const struct options *options = run->options;
	const struct program *program = run->program;

	run->state = share;
	json_object_set_new(
		run->json, "flags",
		result_text(flags_describe(options, program, run->symbols)));
	share->svg = program_open_output(program, options->svg_file, 0666);
	share->core_file =
		program_open_output(program, options->core_file, 0666);
	/* gdb needs the program too, and a temporary one would be gone. */
	if (share->core_file.draft && is_built_here(options))
		share->core_program = output_open(
			text_format("%s.elf", share->core_file.path), NULL,
			0777);
	if (!options->at)
		return;
	share->target = target_find(options->at, program, run->symbols);
	if (!share->target.addresses.count)
		refuse(run, share->target.excuse);
}

static void write_page(struct output *page, struct share *shares, size_t count)
{
	struct model models[ISA_COUNT];

	for (size_t i = 0; i < count; i++) {
		if (!shares[i].is_shown)
			return;
		models[i] = shares[i].model;
	}
	page_write(page->stream, models, count);
	output_commit(page);
	message("wrote %s", page->path);
}

static int explain(const struct options *given)
{
	static const struct mode mode = {
		.name = "explain",
		.summary = "explain",
		.start = start,
		.take = take,
		.conclude = conclude,
	};
	static struct share shares[ISA_COUNT];
	static struct options options;
	const struct stand_in *stand_in = session_stand_in();
	enum status worst = STATUS_DONE;
	json_t *results = json_array();
	struct run runs[ISA_COUNT];
	struct output page;
	size_t count;

	options = *given;
	check_options(&options);
	/* lib/explain/probe.h says why. */
	if (options.walker_files.count || options.linux_tree)
		words_split(&options.walker_cflags, PROBE_CFLAGS);
	page = output_open(options.html_file, NULL, 0666);
	count = session_prepare(&options, runs);
	for (size_t i = 0; i < count; i++)
		prepare(&runs[i], &shares[i]);

	for (struct run *run = runs; run < runs + count; run++) {
		if (run->status == STATUS_DONE)
			session_perform(run, &mode);
		json_array_append_new(results, run->json);
		if (run->status > worst)
			worst = run->status;
	}
	if (page.stream)
		write_page(&page, shares, count);
	if (options.json && !(stand_in && stand_in->silent))
		result_print_json(results);
	return (int)worst;
}

const struct command explain_command = {
	.name = "explain",
	.bit = COMMAND_EXPLAIN,
	.operands = "PROGRAM... [-- ARGUMENT...]",
	.summary = "Draw the real stack at any instruction",
	.description =
		"Stops the task before one instruction, and draws its registers and its stack\n"
		"frame by frame, saying what each word is for and whether it is live or stale.\n"
		"Below come each walker's reads, its chain beside the truth, and why it went\n"
		"wrong if it did. --html writes a page that steps through a whole run.\n"
		"\n"
		"Choose the step with --at or --step. Use -O0 for frames that match the source.",
	.example = "framewalk explain -O0 demo.c --at leaf --hit 2",
	.run = explain,
};
