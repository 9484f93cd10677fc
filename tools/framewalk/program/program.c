#include "program/program.h"

#include <stdlib.h>
#include <string.h>

#include "bundle.h"
#include "base/cleanup.h"
#include "program/compile.h"
#include "program/elf_check.h"
#include "base/process.h"

/* What runs when a command may go without a PROGRAM, and has none. */
#define SUITE "suite.elf"

/* Both ISAs run, unless something on the command line exists on only one. */
struct choice {
	const struct isa *only;
	const char *reason;
};

static void narrow(struct choice *choice, const struct isa *isa,
		   const char *reason)
{
	if (!isa || choice->only == isa)
		return;
	if (choice->only)
		message_fail(STATUS_BAD_INPUT, "%s is for %s, but %s is for %s",
			     reason, isa->name, choice->reason,
			     choice->only->name);
	*choice = (struct choice){ isa, reason };
}

/* The name, without the details that follow `mark`. */
static char *without(const char *name, const char *mark)
{
	return text_format("%.*s", (int)strcspn(name, mark), name);
}

static void narrow_by(struct choice *choice, enum isa_list list,
		      const char *option, const char *value)
{
	if (value)
		narrow(choice, isa_sole_owner(list, value),
		       text_format("%s %s", option, value));
}

/*
 * `--walker linux-2019 --walker frame` suits both ISAs, each taking the names
 * that it has. But every ISA needs some walker, and every name some ISA.
 */
static void narrow_by_walkers(struct choice *choice,
			      const struct options *options)
{
	const struct words *walkers = &options->walkers;
	const struct words *required = &options->required;
	bool is_lone = walkers->count == 1 && !options->walker_files.count &&
		       !options->linux_tree;

	for (size_t i = 0; i < walkers->count; i++)
		if (choice->only || is_lone)
			narrow_by(choice, ISA_WALKERS, "--walker",
				  walkers->word[i]);
	for (size_t i = 0; i < required->count && choice->only; i++)
		narrow_by(choice, ISA_WALKERS, "--require",
			  without(required->word[i], ":"));
}

static void narrow_by_options(struct choice *choice,
			      const struct options *options)
{
	narrow_by(choice, ISA_SOURCES, "--source", options->source);
	narrow_by(choice, ISA_EVENTS, "--event", options->event);
	narrow_by(choice, ISA_STEPPERS, "--stepper", options->stepper);
	if (options->machine)
		narrow_by(choice, ISA_MACHINES, "--machine",
			  without(options->machine, ","));
	if (options->bios)
		narrow(choice, isa_by_name("riscv64"), "--bios");
	narrow_by_walkers(choice, options);
}

static struct choice choose_by_arch(const struct options *options)
{
	if (!options->arch)
		return (struct choice){ 0 };
	return (struct choice){ isa_by_name(options->arch),
				text_format("--arch %s", options->arch) };
}

const struct isa *program_only_isa(const struct options *options)
{
	struct choice choice = choose_by_arch(options);

	narrow_by_options(&choice, options);
	return choice.only;
}

/* Returns true if `path` is a linked task, and not something to build from. */
static bool inspect(struct choice *choice, const char *path,
		    struct buffer *file)
{
	free(file->bytes);
	*file = file_read(path);
	if (compile_is_source(path)) {
		if (text_starts(file->bytes, "\xff\xfe") ||
		    text_starts(file->bytes, "\xfe\xff"))
			message_fail(
				STATUS_BAD_INPUT,
				"%s is saved as UTF-16; compilers need UTF-8",
				path);
		return false;
	}
	if (!file->size)
		message_fail(STATUS_BAD_INPUT, "%s is empty", path);
	if (compile_is_object(path)) {
		narrow(choice, elf_check_object(path, file), path);
		return false;
	}
	if (!elf_check_magic(file))
		message_fail(
			STATUS_BAD_INPUT,
			"%s is not an ELF file, and its name does not end in .c, .S, .o or .a",
			path);
	narrow(choice, elf_check_task(path, file), path);
	return true;
}

static void expand_cfi(struct program *program)
{
	struct words command = { 0 };
	char *copy = cleanup_scratch_path("expanded.elf");

	WORDS_ADD(&command, isa_tool(program->isa, "objcopy"),
		  "--decompress-debug-sections", program->path, copy);
	if (!process_run_aloud(&command))
		message_fail(STATUS_BAD_INPUT,
			     "%s has a damaged compressed section",
			     program->name);
	free(program->image.bytes);
	program->image = file_read(copy);
}

static void load(struct program *program)
{
	Elf *elf;

	program->image = file_read(program->path);
	elf_check_task(program->name, &program->image);
	elf = elf_check_open(program->name, &program->image);
	if (elf_check_compressed_cfi(elf))
		expand_cfi(program);
	elf_end(elf);
}

static char *new_task_path(void)
{
	static unsigned int made;

	return cleanup_scratch_path(text_format("task%u.elf", made++));
}

/* What one task is made from. */
struct recipe {
	struct options options; /* with that task's inputs */
	const char *linked; /* its ELF file, if there is nothing to build */
};

static bool asks_to_compile(const struct options *options)
{
	return options->cc || options->optimization || options->cflags.count;
}

/* A copy cannot change under us, and objdump can read it even if it was piped. */
static char *adopt(const struct options *options, const char *path,
		   const struct buffer *file)
{
	char *copy = new_task_path();

	if (options->inputs.count > 1 || options->command == &build_command)
		message_fail(
			STATUS_BAD_INPUT,
			"%s is already linked, so nothing can be built from it%s",
			path,
			options->command == &build_command ?
				"" :
				" (a task's arguments go after --)");
	if (asks_to_compile(options))
		message("%s is already linked, so --cc, --cflags and -O have no effect on it",
			path);
	file_write(copy, file->bytes, file->size);
	return copy;
}

/* Task 0 is PROGRAM, and each of the others a --task. */
static struct recipe read_recipe(const struct options *options, size_t task,
				 struct choice *choice)
{
	struct recipe recipe = { .options = *options };
	struct words *inputs = &recipe.options.inputs;
	struct buffer file = { 0 };

	if (task) {
		*inputs = (struct words){ 0 };
		words_add(inputs, options->tasks.word[task - 1]);
	}
	for (size_t i = 0; i < inputs->count; i++)
		if (inspect(choice, inputs->word[i], &file))
			recipe.linked =
				adopt(&recipe.options, inputs->word[i], &file);
	free(file.bytes);
	return recipe;
}

static void make(struct program *program, const struct recipe *recipe,
		 const struct compiler *compiler)
{
	const struct words *inputs = &recipe->options.inputs;

	program->path = inputs->count ?
				recipe->linked :
				process_built_file(text_format(
					"%s/" SUITE, program->isa->name));
	program->name = inputs->count ? path_name(inputs->word[0]) : SUITE;
	if (!program->path) {
		program->path = new_task_path();
		if (rename(compile_task(&recipe->options, compiler,
					program->isa),
			   program->path))
			message_fail(STATUS_BAD_INPUT, "%s: %m", program->path);
	}
	load(program);
}

size_t program_prepare(const struct options *options,
		       struct program programs[ISA_COUNT])
{
	size_t task_count = 1 + options->tasks.count;
	struct recipe *recipes = resize(NULL, task_count, sizeof(*recipes));
	struct compiler compiler = { 0 };
	struct choice choice = choose_by_arch(options);
	bool compiles = false;
	size_t count = 0;

	if (task_count > BUNDLE_MAX_TASKS)
		message_fail(STATUS_BAD_INPUT,
			     "a run takes at most %d tasks, not %zu",
			     BUNDLE_MAX_TASKS, task_count);
	for (size_t i = 0; i < task_count; i++) {
		recipes[i] = read_recipe(options, i, &choice);
		compiles |= recipes[i].options.inputs.count &&
			    !recipes[i].linked;
	}
	if (compiles) {
		compiler = compile_find_compiler(options->cc);
		narrow(&choice, compiler.only, options->cc);
	} else if (!options->inputs.count && asks_to_compile(options)) {
		message_fail(
			STATUS_BAD_INPUT,
			"the suite is prebuilt, so --cc, --cflags and -O need a PROGRAM");
	}
	narrow_by_options(&choice, options);

	for (const struct isa *isa = isa_table; isa < isa_table + ISA_COUNT;
	     isa++) {
		struct program *program = &programs[count];

		if (choice.only && choice.only != isa)
			continue;
		for (size_t i = 0; program; i++, program = program->next_task) {
			*program = (struct program){
				.isa = isa,
				.one_of_two = !choice.only,
			};
			make(program, &recipes[i], &compiler);
			if (i + 1 < task_count)
				program->next_task =
					resize(NULL, 1, sizeof(*program));
		}
		count++;
	}
	free(recipes);
	return count;
}

struct program *program_of_file(const struct isa *isa, const char *name,
				const char *path)
{
	struct program *program = resize(NULL, 1, sizeof(*program));

	*program = (struct program){
		.isa = isa,
		.name = name,
		.path = path,
		.image = file_read(path),
	};
	return program;
}

struct program *program_of_vdso(const struct isa *isa)
{
	return program_of_file(
		isa, "vdso",
		process_built_file(text_format("%s/vdso.elf", isa->name)));
}

struct output program_open_output(const struct program *program,
				  const char *path, mode_t mode)
{
	return output_open(
		path, program->one_of_two ? program->isa->name : NULL, mode);
}
