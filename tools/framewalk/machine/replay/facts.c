#include "machine/replay/facts.h"

#include "base/phrase.h"
#include "lib/elf/elf.h"
#include "program/elf_check.h"

/* If the first record is lost, these show the mode. */
static const struct {
	const char *type, *mode;
} mode_by_type[] = {
	{ "step", "verify" },	  { "verify", "verify" },
	{ "walker", "verify" },	  { "sample", "record" },
	{ "samples", "record" },  { "record", "record" },
	{ "syscall", "trace" },	  { "trace", "trace" },
	{ "skid", "skid" },	  { "state", "explain" },
	{ "explain", "explain" },
};

/* Sets `fact`, if the record has that key. */
static void copy(const char **fact, const struct log_record *record,
		 const char *key)
{
	if (log_find(record, key))
		*fact = phrase_utf8(log_text(record, key));
}

/* The value of the last word "KEY=VALUE" with that key, or NULL. */
static const char *boot_argument(const char *arguments, const char *key)
{
	const char *start = phrase(" %s=", key), *value = NULL;

	for (const char *at = phrase(" %s", arguments);
	     (at = strstr(at, start)); at++)
		value = text_before(at + strlen(start), " ");
	return value;
}

static void take_header(struct facts *facts, const struct log_record *record)
{
	const char *arguments = log_text(record, "arguments");

	copy(&facts->arch, record, "arch");
	copy(&facts->mode, record, "mode");
	facts->walker = boot_argument(arguments, "walkers");
	facts->max_steps = boot_argument(arguments, "max-steps");
	facts->max_stack = boot_argument(arguments, "max-stack");
	facts->period = boot_argument(arguments, "period");
	facts->kernel = boot_argument(arguments, "kernel");
	facts->skid = boot_argument(arguments, "skid");
	facts->skid_policy = boot_argument(arguments, "skid-policy");
	facts->seed = boot_argument(arguments, "seed");
}

static void take_task(struct facts *facts, const struct log_record *record)
{
	uint64_t number = log_number(record, "task");
	struct facts_task *task;

	if (number >= BUNDLE_MAX_TASKS)
		fail_input("the log is of more than %d tasks",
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
		copy(&facts->walker, record, "walker");
		copy(&facts->period, record, "period");
		copy(&facts->skid, record, "skid");
		copy(&facts->skid_policy, record, "policy");
		copy(&facts->seed, record, "seed");
	} else if (log_is(record, "end") && !facts->max_steps &&
		   text_equal(log_text(record, "result"), "max-steps")) {
		copy(&facts->max_steps, record, "steps");
	}
	for (size_t i = 0; !facts->mode && i < COUNT_OF(mode_by_type); i++)
		if (log_is(record, mode_by_type[i].type))
			facts->mode = mode_by_type[i].mode;
	return true;
}

struct facts facts_gather(const struct boot *boot)
{
	struct facts facts = { .task_count = 1 };

	boots_replay(boot, take, &facts);
	if (!facts.mode)
		facts.mode = "run";
	return facts;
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
	uint32_t identity =
		elf_identity(program->image.bytes, program->image.size);

	if (task->name && task->identity != identity)
		fail_input(
			"%s is from another ELF file: it ran %s (identity %08" PRIx32
			"), not this %s (%08" PRIx32 ")",
			log_name, task->name, task->identity, program->name,
			identity);
	if (task->name)
		return;
	if (task->eh_frame && task->eh_frame != eh_frame_size(program))
		fail_input("%s is from another ELF file: its task had %" PRIu64
			   " bytes of .eh_frame, and %s has %" PRIu64,
			   log_name, task->eh_frame, program->name,
			   eh_frame_size(program));
	message("%s does not identify its program; the names are right only if that was %s",
		log_name, program->name);
}

void facts_check_programs(const struct facts *facts,
			  const struct program *program, const char *log_name)
{
	if (facts->arch && !text_equal(facts->arch, program->isa->name))
		fail_input(
			"%s is from another ELF file: it is of a run on %s, and %s is for %s",
			log_name, facts->arch, program->name,
			program->isa->name);
	for (size_t i = 0; program; i++, program = program->next_task)
		check_program(&facts->task[i], program, log_name);
}
