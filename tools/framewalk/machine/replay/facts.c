#include "machine/replay/facts.h"

#include <inttypes.h>
#include <string.h>

#include "program/elf_check.h"
#include "identity.h"

/* If the first record is lost, these show the mode. */
static const struct {
	const char *type, *mode;
} telltales[] = {
	{ "step", "verify" },	  { "verify", "verify" },
	{ "walker", "verify" },	  { "sample", "record" },
	{ "samples", "record" },  { "record", "record" },
	{ "syscall", "trace" },	  { "trace", "trace" },
	{ "skid", "skid" },	  { "state", "explain" },
	{ "explain", "explain" },
};

static const char *keep(const struct log_record *record, const char *key)
{
	return log_find(record, key) ?
		       text_format("%s", log_text(record, key)) :
		       NULL;
}

static void set(struct facts *facts, const char *setting,
		const struct log_record *record, const char *key)
{
	if (log_find(record, key))
		json_object_set_new(facts->settings, setting,
				    result_text(log_text(record, key)));
}

static void take_header(struct facts *facts, const struct log_record *record)
{
	char *rest = text_format("%s", log_text(record, "arguments"));

	facts->arch = keep(record, "arch");
	facts->mode = keep(record, "mode");
	while (rest) {
		char *value = strsep(&rest, " ");
		const char *key = strsep(&value, "=");

		if (value)
			json_object_set_new(facts->settings, key,
					    result_text(value));
	}
}

static void take_task(struct facts *facts, const struct log_record *record)
{
	uint64_t number = log_number(record, "task");
	struct facts_task *task;

	if (number >= BUNDLE_MAX_TASKS)
		message_fail(STATUS_BAD_INPUT,
			     "the log is of more than %d tasks",
			     BUNDLE_MAX_TASKS);
	task = &facts->task[number];
	if (number >= facts->task_count)
		facts->task_count = number + 1;
	if (log_is(record, "program")) {
		task->name = text_format("%s", log_text(record, "name"));
		task->identity = (uint32_t)log_number(record, "identity");
	} else if (log_is(record, "table")) {
		task->eh_frame = log_number(record, "eh_frame");
	} else if (log_is(record, "ended") ||
		   (log_is(record, "end") && facts->task_count == 1)) {
		task->steps = log_number(record, "steps");
	}
}

static bool take(void *context, const struct log_record *record)
{
	struct facts *facts = context;

	take_task(facts, record);
	if (log_is(record, "log")) {
		take_header(facts, record);
	} else if (log_is(record, "step")) {
		facts->has_steps = true;
	} else if (log_is(record, "record") || log_is(record, "sampling")) {
		set(facts, "walkers", record, "walker");
		set(facts, "period", record, "period");
		set(facts, "skid", record, "skid");
		set(facts, "skid-policy", record, "policy");
		set(facts, "seed", record, "seed");
	} else if (log_is(record, "end") &&
		   !facts_setting(facts, "max-steps") &&
		   text_equal(log_text(record, "result"), "max-steps")) {
		set(facts, "max-steps", record, "steps");
	}
	for (size_t i = 0; !facts->mode && i < COUNT_OF(telltales); i++)
		if (log_is(record, telltales[i].type))
			facts->mode = telltales[i].mode;
	return true;
}

struct facts facts_gather(const struct boot *boot)
{
	struct facts facts = { .settings = json_object(), .task_count = 1 };

	boots_replay(boot, take, &facts);
	if (!facts.mode)
		facts.mode = "run";
	return facts;
}

const char *facts_setting(const struct facts *facts, const char *key)
{
	return json_string_value(json_object_get(facts->settings, key));
}

static uint64_t eh_frame_size(const struct program *program)
{
	Elf *elf = elf_check_open(program->name, &program->image);
	GElf_Shdr section;
	uint64_t size = elf_check_section(elf, ".eh_frame", &section) ?
				section.sh_size :
				0;

	elf_end(elf);
	return size;
}

static void check_program(const struct facts_task *task,
			  const struct program *program, const char *log_name)
{
	uint32_t identity = identity_of(program->image.bytes);

	if (task->name && task->identity != identity)
		message_fail(
			STATUS_BAD_INPUT,
			"%s is from another ELF file: it ran %s (identity %08" PRIx32
			"), not this %s (%08" PRIx32 ")",
			log_name, task->name, task->identity, program->name,
			identity);
	if (task->name)
		return;
	if (task->eh_frame && task->eh_frame != eh_frame_size(program))
		message_fail(
			STATUS_BAD_INPUT,
			"%s is from another ELF file: its task had %" PRIu64
			" bytes of .eh_frame, and %s has %" PRIu64,
			log_name, task->eh_frame, program->name,
			eh_frame_size(program));
	message("%s does not identify its program; the names are right only if that was %s",
		log_name, program->name);
}

void facts_check_programs(const struct facts *facts, const struct run *run,
			  const char *log_name)
{
	const struct program *program = run->program;

	if (facts->arch && !text_equal(facts->arch, program->isa->name))
		message_fail(
			STATUS_BAD_INPUT,
			"%s is from another ELF file: it is of a run on %s, and %s is for %s",
			log_name, facts->arch, program->name,
			program->isa->name);
	for (size_t i = 0; program; i++, program = program->next_task)
		check_program(&facts->task[i], program, log_name);
}
