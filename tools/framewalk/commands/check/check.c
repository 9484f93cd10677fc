/* framewalk check: reads the files, and decides which findings fail. */
#include "base/intern.h"
#include "base/phrase.h"
#include "commands/check/findings.h"
#include "commands/saved_runs.h"
#include "commands/shared_options.h"

struct check_options {
	struct common_options common;
	bool sframe;
	bool requires_cfi;
	const char *baseline;
	bool tap;
};

static const struct option_spec option_table[] = {
	{ "--sframe", NULL, OPTION(flag, check_options, sframe),
	  .help = "s390x: judge the .sframe section in place of the CFI" },
	{ "--require-cfi", NULL, OPTION(flag, check_options, requires_cfi),
	  .help = "Exit with 1 for code that has no CFI, too" },
	{ "--baseline", "FILE", OPTION(input, check_options, baseline),
	  .help = "Exit with 1 only for findings that this saved --json does not have" },
	{ "--tap", NULL, OPTION(flag, check_options, tap),
	  .help = "Print a TAP test for each file" },
	{ .group = output_group },
	{ 0 },
};

static const char *text_of(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key)) ?: "";
}

/* Addresses change with every build, so a finding is known by these. */
static uint64_t *allowance(struct intern *known, const char *function,
			   const char *kind, const char *reg)
{
	return intern_text_value(known, phrase("%s %s %s", kind, reg,
					       phrase_utf8(function)));
}

/* That of the same path; or of the same name; or the only one, if one is checked. */
static const json_t *find_saved(const struct check_options *options,
				const struct checked_file *file)
{
	const json_t *runs = saved_runs(options->baseline, "check"), *run;
	const char *path = phrase_utf8(file->path);
	const json_t *found = NULL;
	size_t i;

	json_array_foreach(runs, i, run) {
		if (!json_is_array(json_object_get(run, "findings")))
			fail_input(
				"--baseline %s is not what `check --json` prints: it has no findings",
				options->baseline);
		if (!text_equal(text_of(run, "arch"), file->program->isa->name))
			continue;
		if (text_equal(text_of(run, "file"), path))
			return run;
		if (text_equal(path_name(text_of(run, "file")),
			       path_name(path)) ||
		    (json_array_size(runs) == 1 &&
		     options->common.operands.count == 1))
			found = run;
	}
	if (!found)
		fail_input("--baseline %s has no %s file named %s",
			   options->baseline, file->program->isa->name,
			   path_name(path));
	return found;
}

/* Returns how many findings fail. */
static size_t mark_failures(const struct check_options *options,
			    struct checked_file *file)
{
	const json_t *saved = options->baseline ? find_saved(options, file) :
						  NULL;
	struct intern known = { 0 };
	const json_t *old;
	size_t i, count = 0;

	json_array_foreach(json_object_get(saved, "findings"), i, old)
		++*allowance(&known, text_of(old, "function"),
			     text_of(old, "kind"), text_of(old, "register"));
	array_each(finding, &file->findings) {
		uint64_t *left = allowance(&known, finding->function,
					   finding->kind, finding->reg ?: "");

		if (*left)
			--*left;
		else
			finding->fails = finding->reg || options->requires_cfi;
		count += finding->fails;
	}
	intern_free(&known);
	return count;
}

static int check(void *given)
{
	const struct check_options *options = given;
	const struct words *paths = &options->common.operands;
	struct checked_file *files = zeroed(paths->count, sizeof(*files));
	size_t failures = 0;

	if (options->tap && options->common.json)
		fail_input("--tap and --json would both write to stdout");
	/* A bad file is refused before anything is printed. */
	for (size_t i = 0; i < paths->count; i++) {
		files[i].path = paths->word[i];
		files[i].program = check_load(paths->word[i], i);
		files[i].by_sframe = options->sframe;
		findings_collect(&files[i]);
		failures += mark_failures(options, &files[i]);
	}
	if (options->tap)
		printf("TAP version 13\n1..%zu\n", paths->count);
	for (size_t i = 0; i < paths->count; i++) {
		if (options->common.json)
			check_emit(&files[i]);
		else if (options->tap)
			check_print_tap(&files[i], i + 1);
		else
			check_print(&files[i]);
	}
	if (options->common.json)
		emit_print();
	if (failures && options->baseline)
		message("--baseline %s failed: it lacks %s", options->baseline,
			phrase_counted(failures, "finding"));
	return failures ? STATUS_CHECK_FAILED : STATUS_DONE;
}

const struct command check_command = {
	.name = "check",
	.operands = "ELF...",
	.summary = "Compare a file's CFI with its code, without running it",
	.description =
		"Follows the code of executables, shared objects, objects and archives of either\n"
		"ISA, and compares it with the CFI's rules for the CFA, the return address and\n"
		"the callee-saved registers, at every instruction. It reports only rules that are\n"
		"certainly wrong, which give exit status 1, and counts what it cannot decide.",
	.example = "framewalk check libfoo.so",
	.options = option_table,
	.options_size = sizeof(struct check_options),
	.run = check,
};
