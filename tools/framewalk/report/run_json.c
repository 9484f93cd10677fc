#include "report/run_json.h"

void run_json_place(json_t *json, const struct symbols *symbols, uint64_t pc)
{
	struct place place = symbols_place(symbols, pc, false);
	struct source_line source = symbols_line(symbols, pc, false);

	emit_text(json, "function", place.function);
	if (place.function)
		emit_number(json, "offset", place.offset);
	emit_text(json, "file", source.file);
	if (source.file)
		emit_number(json, "line", (uint64_t)source.line);
	emit_text(json, "module", symbols_module_name(symbols, pc));
	if (place.module && place.module->object->is_dynamic)
		emit_address(json, "module_offset", pc - place.module->bias);
}

void run_json_names(json_t *json, const char *key,
		    const struct symbols *symbols, const struct numbers *chain)
{
	struct words names = symbols_describe_chain(symbols, chain, false);

	emit_words(json, key, &names);
	free(names.word);
}

static void emit_tables(json_t *json, const struct run *run)
{
	array_each(table, &run->tables)
		fields_emit(emit_element(json, "tables"), table, table_fields);
}

void run_json_start(json_t *json, const struct run *run)
{
	const struct source_record *source = &run->source;

	if (run->notices.count)
		emit_words(json, "notices", &run->notices);
	if (HAS(source, name)) {
		emit_text(json, "source", source->name);
		emit_bool(json, "source_exact", source->exact);
	}
	emit_text(json, "event", HAS(source, event) ? source->event : NULL);
	emit_text(json, "unit", HAS(source, unit) ? source->unit : NULL);
	emit_text(json, "stepper",
		  HAS(source, stepper) ? source->stepper : NULL);
	if (!run->tables_came_last)
		emit_tables(json, run);
}

static void emit_fault(json_t *json, const struct run *task)
{
	const struct fault_record *fault = task->fault;

	fields_emit(json, fault, fault_fields);
	run_json_place(json, task->symbols, fault->pc);
	if (*fault->instruction)
		emit_text(json, "instruction", fault->instruction);
	run_json_names(json, "chain_names", task->symbols, &fault->chain);
	for (; fault && HAS(fault, call); fault = fault->next) {
		json_t *waiting = emit_element(json, "waiting");

		fields_emit(waiting, fault, fault_fields);
		emit_number(waiting, "thread", fault->thread ?: 1);
		run_json_names(waiting, "chain_names", task->symbols,
			       &fault->chain);
	}
}

static void emit_losses(json_t *json, const struct log_losses *losses)
{
	emit_number(json, "used", losses->used);
	emit_number(json, "damaged", losses->damaged);
	emit_number(json, "missing", losses->missing);
	emit_number(json, "left_out", losses->left_out);
}

static void emit_loading(json_t *json, const struct loaded_module *module)
{
	if (module->is_library)
		emit_text(json, "path", module->object->path);
	emit_address(json, "bias", module->bias);
	emit_address(json, "start", module->start);
	emit_address(json, "end", module->end);
}

/* A run of several tasks has the modules of them all. */
static void emit_modules(json_t *json, const struct run *run)
{
	const struct run *first = run->task ?: run;
	size_t count = run->task ? run->task_count : 1;
	struct intern steps = { 0 };
	bool counted = false;

	for (const struct run *task = first; task < first + count; task++) {
		array_each(module, &task->layouts.modules)
			intern_text(&steps, (*module)->name);
		for (size_t i = 0; i < task->module_steps.count; i++)
			*intern_text_value(&steps,
					   task->module_steps.entry[i].bytes) +=
				task->module_steps.entry[i].value;
		counted |= task->module_steps.count > 0;
	}
	for (size_t i = 0; i < steps.count; i++) {
		json_t *object = emit_element(json, "modules");
		const struct loaded_module *module = NULL;

		emit_text(object, "name", steps.entry[i].bytes);
		for (size_t task = 0; task < count && !module; task++)
			module = layouts_module(&first[task].layouts,
						steps.entry[i].bytes);
		if (module)
			emit_loading(object, module);
		if (counted)
			emit_number(object, "steps", steps.entry[i].value);
	}
	intern_free(&steps);
}

void run_json_end(json_t *json, const struct run *run)
{
	const struct run *faulted = run;
	uint64_t threads = 0;

	run_each_task(task, run) {
		if (task->fault == run->fault)
			faulted = task;
		threads += 1 + task->threads;
	}
	if (run->tables_came_last)
		emit_tables(json, run);
	array_each(lost, &run->lost)
		fields_emit(emit_element(json, "lost_track"), lost,
			    lost_fields);
	if (run->fault)
		emit_fault(emit_object(json, "fault"), faulted);
	if (*run->end.result)
		emit_modules(json, run);
	fields_emit(json, &run->end, end_fields);
	if (run->task && *run->end.result)
		emit_words(json, "unimplemented", &run->lacks.calls);
	if (run->losses.damaged || run->losses.missing)
		emit_losses(emit_object(json, "log"), &run->losses);
	if (run->task && *run->end.result) {
		emit_number(json, "threads", threads);
		emit_bool(json, "partial", !session_exited(run));
		emit_text(json, "result", run->end.result);
	}
}

void run_json_crashes(json_t *json, const struct run *task, const char *walker,
		      const struct walker_crashes *crashes)
{
	struct symbols *firmware =
		crashes->kinds.count ? session_walker_symbols(task, walker) :
				       NULL;

	array_each(crash, &crashes->kinds) {
		json_t *object = emit_element(json, "crashes");

		fields_emit(object, crash, walker_crash_fields);
		if (HAS(crash, pc) && firmware)
			run_json_place(object, firmware, crash->pc);
	}
}
