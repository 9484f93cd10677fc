#include "session/modules.h"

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
					 log_number(record, "plain_sigreturn"),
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
