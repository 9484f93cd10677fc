/* framewalk verify: chooses the walkers and the steps, and applies the checks. */
#include "commands/verify/verify.h"

#include <gelf.h>

#include "walker/own_walker.h"
#include "base/suggest.h"

#define DEFAULT_EXAMPLES 256 /* the firmware's */

static struct words choose_walkers(const struct options *options,
				   const struct isa *isa)
{
	struct words required = { 0 };

	for (const struct requirement *each = require_list(options); each->text;
	     each++)
		words_add(&required, each->walker);
	return own_walker_list(options, isa, &required);
}

/* The symbols that lib/task/elf.h takes for functions. */
static void list_functions(struct words *names, Elf *elf)
{
	for (Elf_Scn *section = elf_nextscn(elf, NULL); section;
	     section = elf_nextscn(elf, section)) {
		Elf_Data *data = elf_getdata(section, NULL);
		GElf_Shdr header;
		GElf_Sym symbol;

		if (!gelf_getshdr(section, &header) ||
		    header.sh_type != SHT_SYMTAB)
			continue;
		for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
			const char *name =
				elf_strptr(elf, header.sh_link, symbol.st_name);
			int type = GELF_ST_TYPE(symbol.st_info);

			if (name &&
			    (type == STT_FUNC ||
			     (type == STT_NOTYPE &&
			      GELF_ST_BIND(symbol.st_info) != STB_LOCAL)))
				words_add(names, name);
		}
	}
}

static bool covers_any(const char *name, const struct words *functions)
{
	for (size_t i = 0; i < functions->count; i++)
		if (results_covers(name, functions->word[i]))
			return true;
	return false;
}

static void check_only(const struct run *run)
{
	const struct words *only = &run->options->only;
	struct symbols *vdso = symbols_open(program_of_vdso(run->program->isa));
	struct words functions = { 0 };

	list_functions(&functions, symbols_elf(vdso));
	for (size_t i = 0; i < run->task_count; i++)
		list_functions(&functions, symbols_elf(run->task[i].symbols));
	for (size_t i = 0; i < only->count; i++)
		if (!covers_any(only->word[i], &functions))
			message_fail(
				STATUS_BAD_INPUT,
				"--only: %s has no function %s for %s (an inlined one is part of its caller%s)%s",
				run->program->name, only->word[i],
				run->program->isa->name,
				run->program->one_of_two ?
					"; --arch picks one ISA" :
					"",
				suggest(only->word[i], &functions));
}

static void start(struct run *run)
{
	const struct options *options = run->options;
	struct words walkers = choose_walkers(options, run->program->isa);

	session_boot_argument(run, "walkers", words_join(&walkers, ","));
	if (verify_sites_shown(options) > DEFAULT_EXAMPLES)
		session_boot_argument(run, "examples", options->sites);
	if (options->steps_file)
		session_boot_argument(run, "log-steps", "1");
	if (options->only.count) {
		check_only(run);
		session_boot_argument(run, "only",
				      words_join(&options->only, ","));
	}
	/* Which walkers a saved log holds is yet to be seen. */
	baseline_open(run,
		      session_stand_in() ? &(struct words){ 0 } : &walkers);
	steps_file_open(run);
}

static void take(struct run *run, const struct log_record *record)
{
	if (log_is(record, "step") || log_is(record, "walk"))
		steps_file_take(run, record);
	else
		results_take(run, record);
}

static void finish(struct run *run)
{
	steps_file_commit();
	results_finish(run);
	baseline_compare(run);
}

static void conclude(struct run *run)
{
	const char *isa = run->program->isa->name;
	const char *worse = baseline_failure(run);
	uint64_t skipped = result_number(run->json, "skipped");

	if (run->options->tap)
		tap_print(run);
	if (skipped && skipped == result_number(run->json, "steps"))
		message("%s: no function of --only ran", isa);
	if (worse)
		message("%s: --baseline %s failed: %s", isa,
			run->options->baseline, worse);
	if ((!require_conclude(run) || worse) && run->status == STATUS_DONE)
		run->status = STATUS_CHECK_FAILED;
}

static int verify(const struct options *options)
{
	const struct mode mode = {
		.name = "verify",
		.summary = "verify",
		.start = start,
		.take = take,
		.finish = finish,
		.print = options->tap ? NULL : verify_print,
		.conclude = conclude,
	};
	int status;

	if (options->tap && options->json)
		message_fail(STATUS_BAD_INPUT,
			     "--tap and --json would both write to stdout");
	/* What can be refused is, before anything is compiled. */
	own_walker_names(options);
	require_list(options);
	status = session_run(options, &mode);
	if (options->tap)
		tap_end((enum status)status);
	return status;
}

const struct command verify_command = {
	.name = "verify",
	.bit = COMMAND_VERIFY,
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
	.run = verify,
};
