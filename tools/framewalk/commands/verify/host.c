/* The host's part in a run: --save, and the walkers that run here. */
#include "commands/verify/verify.h"
#include "machine/recording/recorder.h"

static struct recorder recorder;
static struct player *player;

static bool wants_host_walkers(const struct verify_options *options)
{
	const struct walker_options *walkers = &options->session.walkers;
	bool wants = walkers->commands.count;

	words_each(name, &walkers->names)
		wants |= own_walker_is_peer(name);
	array_each(each, &options->requirements)
		wants |= own_walker_is_peer(each->walker);
	return wants ||
	       (options->against && own_walker_is_peer(options->against));
}

void host_prepare(struct verify_options *options)
{
	struct machine *machine = machine_choose(&options->session.machine);

	output_refuse_same(
		(struct output_option[]){ { "--save", options->save },
					  { "--steps", options->steps_file } },
		2);
	if (machine_is_replay(machine) ||
	    (!options->save && !wants_host_walkers(options)))
		return;
	if (!machine->is_live)
		fail_input(
			"an image runs without the host, so it cannot have --save, --walker-command, libdw or gdb");
	recorder_init(&recorder, machine);
	options->session.machine.replacement = &recorder.machine;
}

static struct player *open_player(const struct run *run,
				  const struct words *walkers)
{
	const struct verify_options *options = verify_options(run);
	struct player_plan plan = {
		.source = options->playback ? options->playback->name :
					      "the firmware's log",
		.isa = run->isa,
		.task_count = run->task_count,
		.options = &run->options->walkers,
		.walkers = *walkers,
		.has_firmware = !options->playback,
		.max_stack = verify_max_stack(run),
		.examples = verify_examples(run),
		.log_from = options->log_from ?
				    strtoull(options->log_from, NULL, 10) :
			    options->steps_file ? 0 :
						  UINT64_MAX,
		.period = partial_choice(options).period,
		.against = others_bit(run, walkers),
		.timeout = run->options->machine.timeout,
		.only = options->playback && options->only.count ?
				words_join(&options->only, ",") :
				NULL,
		.is_chosen = only_is_chosen,
		.context = run,
	};

	return player_open(&plan);
}

/* What replay.c reads back. */
static char *write_head(const struct run *run)
{
	json_t *head = json_object();

	emit_text(head, "release", VERSION);
	emit_text(head, "max_stack", run->options->max_stack);
	emit_text(head, "period", verify_options(run)->period);
	emit_words(head, "only", &verify_options(run)->only);
	run_each_task(task, run) {
		struct words words = hint_run(task);

		emit_words(emit_element(head, "tasks"), "explain", &words);
	}
	return json_dumps(head, 0);
}

struct words host_start(struct run *run, const struct words *walkers)
{
	const struct verify_options *options = verify_options(run);
	struct words in_firmware = { 0 };

	player = NULL;
	if (options->playback)
		player = options->playback->player = open_player(run, walkers);
	if (!recorder.inner)
		return *walkers;
	words_each(name, walkers)
		if (!own_walker_is_on_host(&run->options->walkers, name))
			words_add(&in_firmware, name);
	if (in_firmware.count < walkers->count)
		player = open_player(run, walkers);
	session_boot_argument(run, "events", player ? "2" : "1");
	recorder.run = (struct recorder_run){
		.files = run->files,
		.player = player,
		.output = session_open_output(run, options->save),
		.head = write_head(run),
	};
	return in_firmware;
}

bool host_scores(void)
{
	return player;
}

void host_finish(struct run *run)
{
	if (player)
		player_close(player);
	session_fail(run, recorder_commit(&recorder));
}
