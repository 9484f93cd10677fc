#include "session/modules.h"

#include "session/answers.h"
#include "session/input.h"
#include "session/pack.h"

/* The search ends here: stepping so far would take hours. */
#define FURTHEST_STEP "1000000000"

bool modules_is_record(const struct log_record *record)
{
	return log_is(record, "vdso") || log_is(record, "module") ||
	       log_is(record, "unmodule") || log_is(record, "module-steps");
}

void modules_take(struct run *run, const struct log_record *record)
{
	struct run *task = session_task(run, record);
	const char *name;

	if (log_is(record, "vdso")) {
		run_each_task(each, run)
			layouts_add_vdso(&each->layouts,
					 log_number(record, "sigreturn"));
	} else if (log_is(record, "module-steps")) {
		name = symbols_module_name(
			session_symbols(task, log_number(record, "layout")),
			log_number(record, "pc"));
		*intern_text_value(&task->module_steps, name) +=
			log_number(record, "steps");
	} else {
		task->symbols = layouts_take(&task->layouts, record);
	}
}

struct search {
	const struct run *run;
	struct layouts layouts;
	struct lacks lacks;
	bool wants_input;
};

static struct buffer answer(void *context, const char *what, const char *path,
			    size_t room)
{
	return answers_give(((struct search *)context)->run, what, path, room);
}

static bool take(void *context, const struct log_record *record)
{
	struct search *search = context;
	const struct run *run = search->run;
	const char *failure = lacks_take(&search->lacks, run, record);

	if (failure)
		fail_input("%s: %s", run->isa->name, failure);
	if (log_is(record, "module") && !log_number(record, "main"))
		layouts_take(&search->layouts, record);
	search->wants_input = log_is(record, "read") && !task_input.is_read &&
			      session_machine(run->options)->is_live;
	return !search->wants_input;
}

static void rehearse(struct search *search)
{
	const struct run *run = search->run;
	const struct machine_options *given = &run->options->machine;
	struct machine_options options = { .timeout = given->timeout,
					   .qemu = given->qemu,
					   .cpu = given->cpu };
	struct bundle *tasks = pack_tasks(run);
	struct machine_job job = { .options = &options,
				   .isa = run->isa,
				   .bundle = tasks[0],
				   .take = take,
				   .answer = answer,
				   .context = search };
	const char *failure;

	words_add(&job.boot_arguments, "mode=run");
	words_add_setting(&job.boot_arguments, "max-steps",
			  run->options->max_steps ?: FURTHEST_STEP);
	message_progress("%s: running the task once, to find its libraries",
			 run->isa->name);
	do {
		job.bundle.input = (struct bundle_part){ task_input.data.bytes,
							 task_input.data.size };
		failure = machine_run(&job).failure;
	} while (search->wants_input && task_input_read(options.timeout));
	if (failure)
		fail_run("%s: cannot find the task's libraries: %s",
			 run->isa->name, failure);
	pack_free(tasks);
}

module_list modules_find_libraries(const struct run *run)
{
	struct search search = { .run = run };
	module_list libraries = { 0 };
	bool has_files = false;

	run_each_task(task, run)
		has_files |= files_are_wanted(run->files, task->program);
	if (!has_files)
		return libraries;
	layouts_open(&search.layouts, run->program, run->files);
	rehearse(&search);
	array_each(module, &search.layouts.modules)
		if ((*module)->is_library &&
		    layouts_module(&search.layouts, (*module)->name) == *module)
			*array_add(&libraries) = *module;
	return libraries;
}
