/* framewalk explain: runs the task, and writes the outputs. */
#include "base/phrase.h"
#include "commands/explain/explain.h"
#include "commands/explain/flags.h"
#include "commands/explain/show.h"
#include "commands/shared_options.h"
#include "commands/verify/verify.h"

static const struct option_spec option_table[] = {
	{ .group = walkers_group },
	{ .group = verify_in_task_group },
	{ .group = verify_pipe_group },
	{ .group = stepper_group },
	{ "--at", "PLACE", OPTION(text, explain_options, at),
	  .help = "Where to stop: SYMBOL, SYMBOL+OFFSET, MODULE+OFFSET or FILE:LINE" },
	{ "--hit", "N", OPTION(number, explain_options, hit), .least = 1,
	  .most = OPTION_ANY_NUMBER,
	  .help = "Which visit of that place. Default: 1" },
	{ "--step", "N", OPTION(number, explain_options, step),
	  .most = OPTION_ANY_NUMBER,
	  .help = "Stop at this step instead, counting from 0" },
	{ "--thread", "N", OPTION(number, explain_options, thread), .least = 1,
	  .most = INT32_MAX,
	  .help = "Count only this thread's visits, or take its first step from --step on" },
	{ "--html", "FILE", OPTION(text, explain_options, html_file),
	  .for_report = true,
	  .help = "Write a page that steps through the run" },
	{ "--from", "N", OPTION(number, explain_options, from),
	  .most = OPTION_ANY_NUMBER,
	  .help = "The first step of a range, or of the page" },
	{ "--to", "N", OPTION(number, explain_options, to),
	  .most = OPTION_ANY_NUMBER, .help = "Its last step" },
	{ "--svg", "FILE", OPTION(text, explain_options, svg_file),
	  .help = "Write the drawing, for slides" },
	{ "--no-labels", NULL, OPTION(flag, explain_options, no_labels),
	  .for_report = true,
	  .help = "Leave out the slots' labels, for exercises" },
	{ "--core", "FILE", OPTION(text, explain_options, core_file),
	  .for_report = true,
	  .help = "Write an ELF core file of the step, for gdb" },
	{ "--history", NULL, OPTION(flag, explain_options, history),
	  .help = "For a walker that keeps state: let it walk the earlier steps first, as under verify" },
	{ "--only", "FUNCTION", OPTION(list, explain_options, only),
	  .help = "With --history: which steps, as for verify" },
	{ "--visits", "N", OPTION(number, explain_options, visits), .least = 1,
	  .most = UINT32_MAX, .help = "Likewise" },
	{ "--period", "N", OPTION(number, explain_options, period), .least = 1,
	  .most = UINT32_MAX, .help = "Likewise" },
	{ .group = session_group },
	{ 0 },
};

static void check_options(const struct explain_options *options)
{
	const struct output_option outputs[] = {
		{ "--html", options->html_file },
		{ "--svg", options->svg_file },
		{ "--core", options->core_file },
	};

	output_refuse_same(outputs, COUNT_OF(outputs));
	if (session_machine(&options->session)->is_live)
		choice_check(options);
}

static void start(struct run *run)
{
	struct words walkers =
		own_walker_list(&run->options->walkers, run->isa, NULL);

	walkers = history_start(run, &walkers);
	session_boot_argument(run, "walkers",
			      walkers.count ? words_join(&walkers, ",") :
					      "(none)");
	if (explain_options(run)->core_file)
		session_boot_argument(run, "dump", "1");
	choice_boot_arguments(run);
}

static void take(struct run *run, const struct log_record *record)
{
	struct explanation *explanation = run->state;

	if (history_take(run, record))
		return;
	recording_take(&explanation->recording, run->symbols, record);
	core_take(&explanation->core, run->symbols, record);
	if (log_is(record, "explain")) {
		explanation->steps = log_number(record, "steps");
		explanation->visits = log_number(record, "visits");
		explanation->thread_end = log_number(record, "thread_end");
		explanation->from = log_number(record, "from");
		explanation->span = log_number(record, "span");
	}
}

static void refuse(struct run *run, const char *problem)
{
	const struct explanation *explanation = run->state;

	message("%s: %s", run->isa->name, problem);
	message("%s: compiler: %s", run->isa->name,
		show_clean(explanation->flags));
	if (run->status != STATUS_DONE)
		return;
	run->status = STATUS_BAD_INPUT;
	run->failure = problem;
}

static void print_step(const struct run *run, size_t index)
{
	static bool is_first = true;
	struct explanation *explanation = run->state;

	if (run->options->common.json)
		return;
	message_end_line();
	if (!is_first)
		putchar('\n');
	is_first = false;
	show_text(&explanation->model, model_step(&explanation->model, index),
		  !explain_options(run)->no_labels);
}

/* gdb looks for a library below its sysroot, and else by name in a list of folders. */
static void suggest_gdb(const struct run *run)
{
	const struct explanation *explanation = run->state;
	const char *sysroot = files_sysroot(run->files);
	struct words gdb = { 0 }, folders = { 0 };

	array_each(module, &explanation->core.symbols->modules)
		if ((*module)->is_library && (*module)->object->files)
			words_add_once(
				&folders,
				path_folder((*module)->object->program->path));
	if (!folders.count && !explanation->core_program.stream)
		return;
	words_add(&gdb, "gdb-multiarch");
	if (folders.count)
		WORDS_ADD(&gdb, "-iex", text_format("set sysroot %s", sysroot),
			  "-iex",
			  text_format("set solib-search-path %s",
				      words_join(&folders, ":")));
	WORDS_ADD(&gdb,
		  explanation->core_program.stream ?
			  explanation->core_program.path :
		  run->program->origin ?:
					 run->program->name,
		  explanation->core_file.path);
	message("%s: to open the core: %s", run->isa->name, words_quote(&gdb));
}

static void write_files(struct run *run)
{
	struct explanation *explanation = run->state;
	const struct buffer *image = &run->program->image;
	struct model *model = &explanation->model;
	struct output *const outputs[] = { &explanation->svg,
					   &explanation->core_file,
					   &explanation->core_program };

	if (explanation->svg.stream)
		show_svg(explanation->svg.stream, model,
			 model_step(model, model->focus),
			 !explain_options(run)->no_labels);
	/* gdb warns if the program is newer than the core. */
	if (explanation->core_program.stream) {
		fwrite(image->bytes, 1, image->size,
		       explanation->core_program.stream);
		fflush(explanation->core_program.stream);
	}
	if (explanation->core_file.stream)
		core_write(explanation->core_file.stream, &explanation->core,
			   run->program,
			   explanation->core_program.stream ?
				   path_name(explanation->core_program.path) :
				   run->program->name);
	if (explanation->core_file.stream)
		suggest_gdb(run);
	output_commit_all(outputs, COUNT_OF(outputs));
}

static void conclude(struct run *run)
{
	struct explanation *explanation = run->state;
	const struct recording *recording = &explanation->recording;
	const char *problem = choice_problem(run);

	if (problem) {
		refuse(run, problem);
		return;
	}
	explanation->is_shown = true;
	model_open(&explanation->model, run->program, &explanation->recording);
	explanation->model.flags = explanation->flags;
	if (recording->has_focus)
		print_step(run, recording->focus);
	else if (!explain_options(run)->html_file)
		for (size_t i = 0; i < recording->step_count; i++)
			print_step(run, i);
	if (explain_options(run)->html_file)
		choice_fit_page(run);
	write_files(run);
}

static void emit(json_t *json, const struct run *run)
{
	struct explanation *explanation = run->state;
	struct model *model = &explanation->model;

	emit_text(json, "flags", explanation->flags);
	run_json_start(json, run);
	run_json_end(json, run);
	emit_text(json, "error", run->failure);
	if (explanation->is_shown && explanation->recording.has_focus)
		show_json(json, model_step(model, model->focus));
	else if (explanation->is_shown && !explain_options(run)->html_file)
		for (size_t i = 0; i < model->step_count; i++)
			show_json(emit_element(json, "range"),
				  model_step(model, i));
}

static bool is_built_here(const struct run *run)
{
	const char *first = run->options->common.operands.word[0];

	return compile_is_source(first) || compile_is_object(first);
}

/* Finds the mistakes that need no run to show. */
static void prepare(struct run *run)
{
	const struct explain_options *options = explain_options(run);
	struct explanation *explanation = run->state;

	explanation->flags = phrase_utf8(flags_describe(run));
	explanation->svg = session_open_output(run, options->svg_file);
	explanation->core_file = session_open_output(run, options->core_file);
	/* gdb needs the program too, and a temporary one would be gone. */
	if (explanation->core_file.draft && is_built_here(run))
		explanation->core_program = output_open(
			text_format("%s.elf", explanation->core_file.path),
			NULL, 0777);
	if (!options->at)
		return;
	explanation->target = target_find(options->at, run);
	if (!explanation->target.addresses.count)
		refuse(run, explanation->target.reason);
}

static void write_page(const struct run *runs, size_t count)
{
	struct output *page = &explain_options(runs)->page;
	struct model models[ISA_COUNT];

	for (size_t i = 0; i < count; i++) {
		const struct explanation *explanation = runs[i].state;

		if (!page->stream || !explanation->is_shown)
			return;
		models[i] = explanation->model;
	}
	page_write(page->stream, models, count);
	output_commit(page);
	message("wrote %s", page->path);
}

static int explain(void *given)
{
	static const struct mode mode = {
		.log = { "explain", .summary = "explain", .take = take },
		.state_size = sizeof(struct explanation),
		.prepare = prepare,
		.start = start,
		.conclude = conclude,
		.emit = emit,
		.close = write_page,
	};
	struct explain_options *options = given;
	struct walker_options *walkers = &options->session.walkers;

	check_options(options);
	history_check(options);
	/* lib/explain/probe.h says why. */
	walkers->probed = !walkers->direct;
	if ((walkers->files.count && !walkers->direct) || walkers->linux_tree)
		words_split(&walkers->cflags, PROBE_CFLAGS);
	options->page = output_open(options->html_file, NULL, 0666);
	return mode_run(&options->session, &mode);
}

const struct command explain_command = {
	.name = "explain",
	.operands = "PROGRAM... [-- ARGUMENT...]",
	.summary = "Draw the real stack at any instruction",
	.description =
		"Stops the task before one instruction, and draws its registers and its stack\n"
		"frame by frame, saying what each word is for and whether it is live or stale.\n"
		"Below come each walker's reads, its chain beside the truth, and why it went\n"
		"wrong if it did. --html writes a page that steps through the run.\n"
		"\n"
		"Choose the step with --at or --step. Use -O0 for frames that match the source.",
	.example = "framewalk explain -O0 demo.c --at leaf --hit 2",
	.options = option_table,
	.options_size = sizeof(struct explain_options),
	.run = explain,
	.has_log = true,
};
