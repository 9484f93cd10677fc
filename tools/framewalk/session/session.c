#include "session/session.h"

#include "machine/firmware.h"
#include "walker/walker_link.h"

static void open_run(struct run *run, const struct session_options *options,
		     const struct program *program, const struct files *files,
		     size_t state_size)
{
	*run = (struct run){
		.options = options,
		.isa = program->isa,
		.program = program,
		.files = files,
		.state = zeroed(1, state_size),
		.source = { .name = "", .event = "", .unit = "", .stepper = "" },
		.end.result = "",
	};
	layouts_open(&run->layouts, program, files);
	run->symbols = run->layouts.list.item->symbols;
}

size_t session_prepare(const struct session_options *options, size_t state_size,
		       struct run runs[ISA_COUNT])
{
	struct program *programs = zeroed(ISA_COUNT, sizeof(*programs));
	struct isa_choice choice = isa_choose(options->common.arch);
	struct program_plan plan = { .options = &options->compile };
	size_t count;

	program_plan(&plan, &options->common.operands, &options->tasks,
		     &choice);
	if (options->recorded_names.count)
		choice.reason = "the recording";
	isa_narrow_by(&choice, ISA_SOURCES, "--source", options->source);
	isa_narrow_by(&choice, ISA_EVENTS, "--event", options->event);
	isa_narrow_by(&choice, ISA_STEPPERS, "--stepper", options->stepper);
	machine_narrow(&choice, &options->machine);
	own_walker_narrow(&choice, &options->walkers);
	count = program_build(&plan, choice.only, programs);

	for (struct run *run = runs; run < runs + count; run++) {
		struct program *program = programs++, *each = program;

		words_each(name, &options->recorded_names) {
			each->name = name;
			each = each->next_task;
		}
		open_run(run, options, program,
			 files_open(&options->files, program->isa), state_size);
		run->task_count = plan.tasks.count;
		run->task = program->next_task ?
				    zeroed(run->task_count, sizeof(*run)) :
				    run;
		for (size_t i = 0; run->task != run && program; i++) {
			open_run(&run->task[i], options, program, run->files,
				 state_size);
			run->task[i].number = i;
			program = program->next_task;
		}
	}
	return count;
}

void session_reopen(struct run *again, const struct run *run,
		    const struct session_options *options, size_t state_size)
{
	open_run(again, options, run->program, run->files, state_size);
	again->task = again;
	again->task_count = 1;
}

void session_boot_argument(struct run *run, const char *key, const char *value)
{
	words_add_setting(&run->boot_arguments, key, value);
}

const struct machine *session_machine(const struct session_options *options)
{
	return machine_choose(&options->machine);
}

const char *session_firmware(const struct run *run)
{
	return firmware_build(&run->options->walkers, run->isa, NULL, 0);
}

struct symbols *session_firmware_symbols(const struct run *run)
{
	if (!session_machine(run->options)->is_live)
		return NULL;
	return symbols_open(program_of_file(run->program->isa, "firmware",
					    session_firmware(run)));
}

struct symbols *session_walker_symbols(const struct run *task,
				       const char *walker)
{
	const struct walker_options *options = &task->options->walkers;

	if (words_contain(&options->functions, walker))
		return task->symbols;
	if (!own_walker_is_direct(options, walker) ||
	    !session_machine(task->options)->is_live)
		return session_firmware_symbols(task);
	return symbols_open(program_of_file(
		task->isa, walker, walker_link_program(task->isa, walker)));
}

const char *session_sole_walker(const struct session_options *options)
{
	return own_walker_sole(&options->walkers,
			       options->common.command->name);
}

struct run *session_task(const struct run *run, const struct log_record *record)
{
	uint64_t number = log_number(record, "task");

	if (number >= run->task_count)
		fail_input("the log speaks of task %" PRIu64
			   ", but has programs only for tasks below %zu",
			   number, run->task_count);
	return &run->task[number];
}

uint32_t session_thread_id(const struct run *run, size_t task, uint64_t thread)
{
	return (uint32_t)(task + 1 + ((thread ?: 1) - 1) * run->task_count);
}

struct output session_open_output(const struct run *run, const char *path)
{
	return output_open(
		path, run->program->one_of_two ? run->isa->name : NULL, 0666);
}

char *session_task_name(const struct run *task)
{
	return text_format("task %zu (%s)", task->number, task->program->name);
}

bool session_exited(const struct run *run)
{
	return text_equal(run->end.result, "exited");
}

bool session_reached_limit(const struct run *run)
{
	return text_equal(run->end.result, "max-steps");
}
