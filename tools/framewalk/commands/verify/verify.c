/* framewalk verify: chooses the walkers and the steps, and applies the checks. */
#include "commands/verify/verify.h"

#include "commands/shared_options.h"

#define LONG_STEPS 1000000
#define DEFAULT_MAX_STACK 127 /* the firmware's */

const struct option_spec verify_in_task_group[] = {
	{ "--walker-function", "SYMBOL",
	  OPTION(list, session_options, walkers.functions),
	  .help = "Judge this function of the task, which is like backtrace(), from a signal frame (repeatable)" },
	{ "--walker-direct", NULL,
	  OPTION(flag, session_options, walkers.direct),
	  .help = "Run your walker files inside the task, so that they can follow its pointers" },
	{ 0 },
};

const struct option_spec verify_pipe_group[] = {
	{ "--walker-command", "STRING",
	  OPTION(texts, session_options, walkers.commands),
	  .help = "Judge the unwinder that this shell command starts, over a pipe (repeatable)" },
	{ "--walker-timeout", "SECONDS",
	  OPTION(seconds, session_options, walkers.timeout),
	  .help = "How long that, gdb or libdw may take over one walk, with its start. Default: 10" },
	{ 0 },
};

const struct option_spec verify_report_group[] = {
	{ "--only", "FUNCTION", OPTION(list, verify_options, only),
	  .help = "Judge only the steps in this function (repeatable)" },
	{ "--require", "NAME[:POSITION]",
	  OPTION(list, verify_options, session.walkers.required),
	  .for_report = true,
	  .help = "Exit with 1 unless this walker is exact at every judged step, or at each in one position: prologue, body, epilogue or frameless (repeatable)" },
	{ "--baseline", "FILE", OPTION(input, verify_options, baseline),
	  .for_report = true,
	  .help = "Exit with 1 if any site is worse than in this saved --json" },
	{ "--tap", NULL, OPTION(flag, verify_options, tap), .for_report = true,
	  .help = "Print the verdicts as TAP" },
	{ "--sites", "N", OPTION(number, verify_options, sites),
	  .for_report = true, .changes_log = true, .most = 65536,
	  .help = "How many of each walker's worst sites to print. Default: 3" },
	{ "--against", "NAME", OPTION(text, verify_options, against),
	  .for_report = true, .changes_log = true,
	  .help = "Judge this walker too, and print only the sites at which it is right and another fails" },
	{ "--steps", "FILE", OPTION(text, verify_options, steps_file),
	  .for_report = true, .changes_log = true,
	  .help = "Write every step's truth and chains, as lines of JSON" },
	{ 0 },
};

static const struct option_spec option_table[] = {
	{ .group = walkers_group },
	{ .group = verify_in_task_group },
	{ .group = verify_pipe_group },
	{ .group = verify_report_group },
	{ "--visits", "N", OPTION(number, verify_options, visits), .least = 1,
	  .most = UINT32_MAX,
	  .help = "For long runs: judge each instruction only the first N times that it runs, and a function's entry at the first N calls from each place" },
	{ "--period", "N", OPTION(number, verify_options, period), .least = 1,
	  .most = UINT32_MAX,
	  .help = "For long runs: judge every Nth step, to estimate shares of the time. Best a prime" },
	{ "--registers", NULL, OPTION(flag, verify_options, registers),
	  .help = "Judge the CFI's rules for the CFA and the callee-saved registers too. A wrong one fails --require cfi" },
	{ "--save", "FILE", OPTION(text, verify_options, save),
	  .help = "Keep the judged steps as a recording, for replay" },
	{ .group = stepper_group },
	{ .group = task_group },
	{ .group = session_group },
	{ 0 },
};

const struct words *verify_only(const struct verify_options *options)
{
	return options->only.count ? &options->only : &options->recorded_only;
}

size_t verify_max_stack(const struct run *run)
{
	const char *given = run->options->max_stack;

	return given ? strtoul(given, NULL, 10) : DEFAULT_MAX_STACK;
}

static struct words choose_walkers(const struct run *run)
{
	struct words required = { 0 };

	array_each(each, &verify_options(run)->requirements)
		words_add(&required, each->walker);
	if (verify_options(run)->against)
		words_add(&required, verify_options(run)->against);
	return own_walker_list(&run->options->walkers, run->isa, &required);
}

static void start(struct run *run)
{
	const struct verify_options *options = verify_options(run);
	struct words walkers = choose_walkers(run);
	const struct words *functions = &run->options->walkers.functions;
	struct words in_firmware = host_start(run, &walkers);
	struct results *results = run->state;

	session_boot_argument(
		run, "walkers",
		in_firmware.count ? words_join(&in_firmware, ",") : "(none)");
	if (functions->count)
		session_boot_argument(run, "functions",
				      words_join(functions, ","));
	if (verify_examples(run) > VERIFY_EXAMPLES)
		session_boot_argument(run, "examples", options->sites);
	if (options->against && !host_scores())
		session_boot_argument(run, "against",
				      text_format("%u",
						  others_bit(run, &walkers)));
	if ((options->steps_file || options->log_from) && !host_scores())
		session_boot_argument(run, "log-steps", "1");
	session_boot_argument(run, "log-from", options->log_from);
	session_boot_argument(run, "registers",
			      options->registers ? "1" : NULL);
	session_boot_argument(run, "visits", options->visits);
	session_boot_argument(run, "period", options->period);
	if (options->only.count && !options->playback)
		only_boot_arguments(run);
	/* Which walkers a saved log holds is yet to be seen. */
	if (!session_machine(run->options)->is_live && !options->playback)
		walkers = (struct words){ 0 };
	if (options->baseline)
		results->baseline = baseline_open(
			options->baseline, run, &walkers, verify_only(options));
	if (options->baseline && session_machine(run->options)->is_live)
		partial_check_baseline(run, partial_choice(options));
	steps_file_open(run);
}

static void take(struct run *run, const struct log_record *record)
{
	const struct verify_options *options = verify_options(run);

	if (log_is(record, "step") || log_is(record, "walk"))
		steps_file_take(run, record);
	else if (!log_is(record, "rules") && !log_is(record, "rule"))
		results_take(run, record);
	/* A recording's --registers are of all its steps, whatever --only says now. */
	else if (!options->playback || !options->only.count)
		registers_take(run, record);
}

/* Asks for the code of all the sites that will be shown, so that it is read at once. */
static void look_up(const struct run *task)
{
	struct results *results = task->state;

	array_each(walker, &results->walkers) {
		site_list shown = task->options->common.json ?
					  walker->sites :
					  verify_pick_sites(task, walker);

		array_each(site, &shown)
			disassembly_want(results_site_symbols(task, site),
					 site->pc);
	}
}

static void finish(struct run *run)
{
	const struct results *results = run->state;

	host_finish(run);
	if (verify_options(run)->playback)
		only_check_names(run);
	steps_file_commit(run);
	results_finish(run);
	run_each_task(task, run) {
		registers_finish(task);
		look_up(task);
	}
	if (!results->baseline)
		return;
	partial_check_baseline(run, results->choice);
	baseline_compare(results->baseline, run);
}

static void conclude(struct run *run)
{
	const char *isa = run->isa->name;
	const struct results *results = run->state;
	const char *worse = results->baseline ?
				    baseline_failure(results->baseline, run) :
				    NULL;

	if (verify_options(run)->tap)
		tap_print(run);
	if (results->skipped && results->skipped == results->steps)
		message("%s: no function of --only ran%s", isa,
			verify_options(run)->playback ? " at a recorded step" :
			results->choice.period ? " at a step of --period" :
						 "");
	if (worse)
		message("%s: --baseline %s failed: %s", isa,
			verify_options(run)->baseline, worse);
	if ((!require_conclude(run) || worse) && run->status == STATUS_DONE)
		run->status = STATUS_CHECK_FAILED;
}

static void pass_on(struct run *run, const struct log_record *record)
{
	verify_options(run)->take(verify_options(run)->context, record);
}

void verify_up_to(struct run *run, struct verify_options *options,
		  uint64_t step,
		  void (*take_record)(void *run,
				      const struct log_record *record))
{
	static const struct mode mode = {
		.log = { "verify", .summary = "verify", .is_quiet = true,
			 .take = pass_on },
		.start = start,
	};
	struct run again;

	options->log_from = text_format("%" PRIu64, step);
	options->session.max_steps = text_format("%" PRIu64, step + 1);
	options->take = take_record;
	options->context = run;
	host_prepare(options);
	session_reopen(&again, run, &options->session, sizeof(struct results));
	mode_boot(&again, &mode);
	host_finish(&again);
	if (again.failure && !again.fault)
		fail_run("%s: %s", run->isa->name, again.failure);
}

static int verify(void *given)
{
	struct verify_options *options = given;
	const struct mode mode = {
		.log = { "verify", .summary = "verify", .take = take,
			 .stops_early = true,
			 .long_steps = options->visits || options->period ||
						       options->only.count ?
					       0 :
					       LONG_STEPS,
			 .advice =
				 "--visits 2 judges each instruction twice, and --period 1009 estimates shares of the time" },
		.state_size = sizeof(struct results),
		.start = start,
		.finish = finish,
		.print = options->tap ? NULL : verify_print,
		.conclude = conclude,
		.emit = results_emit,
	};
	int status;

	if (options->tap && options->session.common.json)
		fail_input("--tap and --json would both write to stdout");
	/* Check the options first, so that a mistake costs no compile. */
	own_walker_name_commands(&options->session.walkers);
	own_walker_names(&options->session.walkers);
	require_parse(options);
	host_prepare(options);
	status = mode_run(&options->session, &mode);
	if (options->tap)
		tap_end((enum status)status);
	return status;
}

const struct command verify_command = {
	.name = "verify",
	.operands = "[PROGRAM...] [-- ARGUMENT...]",
	.summary = "Judge stack walkers at every instruction",
	.description =
		"Interrupts the task before every instruction, runs each walker, and compares its\n"
		"chain with the truth: the calls that really ran and have not returned. With no\n"
		"PROGRAM, it runs the suite of frame shapes. A walker file is trusted code.\n"
		"\n"
		"  exact      equal to the truth        extra    entries added\n"
		"  truncated  a prefix of the truth     wrong    anything else\n"
		"  missing    entries left out          crashed  the walker faulted or hung\n"
		"  claimed    the walker said that the chain is whole\n"
		"  silent     claimed, yet not exact",
	.example =
		"framewalk verify --walker my_walker.c --require my_walker:body",
	.options = option_table,
	.options_size = sizeof(struct verify_options),
	.run = verify,
	.fits_in_image = true,
	.has_log = true,
};
