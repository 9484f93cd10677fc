#include "program/program.h"

#include "base/cleanup.h"
#include "base/process.h"
#include "bundle.h"
#include "program/elf_check.h"
#include "program/suite.h"

/* What runs when a command may go without a PROGRAM, and has none. */
#define SUITE "suite.elf"

/* Returns true if `path` is a linked task, and not something to build from. */
static bool inspect(struct isa_choice *choice, const char *path,
		    struct buffer *file)
{
	free(file->bytes);
	*file = file_read(path);
	if (compile_is_source(path)) {
		if (text_starts(file->bytes, "\xff\xfe") ||
		    text_starts(file->bytes, "\xfe\xff"))
			fail_input(
				"%s is saved as UTF-16; compilers need UTF-8",
				path);
		return false;
	}
	if (!file->size)
		fail_input("%s is empty", path);
	if (compile_is_object(path)) {
		isa_narrow(choice, elf_check_object(path, file), path);
		return false;
	}
	if (!elf_check_magic(file))
		fail_input(
			"%s is not an ELF file, and its name does not end in .c, .cc, .cpp, .S, .o or .a",
			path);
	isa_narrow(choice, elf_check_task(path, file), path);
	return true;
}

static void expand_cfi(struct program *program)
{
	Elf *elf = elf_check_open(program->name, &program->image);
	bool is_compressed = elf_check_compressed_cfi(elf);
	struct words command = { 0 };
	char *copy;

	elf_end(elf);
	if (!is_compressed)
		return;
	copy = cleanup_scratch_path("expanded.elf");
	WORDS_ADD(&command, isa_tool(program->isa, "objcopy"),
		  "--decompress-debug-sections", program->path, copy);
	if (!process_relay(&command))
		fail_input("%s has a damaged compressed section",
			   program->name);
	free(program->image.bytes);
	program->image = file_read_up_to(copy, PROGRAM_MODULE_LIMIT);
}

static void load(struct program *program)
{
	program->image = file_read(program->path);
	elf_check_task(program->name, &program->image);
	expand_cfi(program);
}

struct program *program_of_module(const char *path)
{
	struct program *program = zeroed(1, sizeof(*program));

	program->name = path_name(path);
	program->path = path;
	program->image = file_read_up_to(path, PROGRAM_MODULE_LIMIT);
	program->isa = elf_check_module(path, &program->image);
	expand_cfi(program);
	return program;
}

static char *new_task_path(void)
{
	static unsigned int made;

	return cleanup_scratch_path(text_format("task%u.elf", made++));
}

static bool asks_to_compile(const struct compile_options *options)
{
	return options->cc || options->libc || options->optimization ||
	       options->cflags.count;
}

/* A copy cannot change during the run, and objdump can read it even if it was piped. */
static char *copy_linked(const struct program_plan *plan,
			 const struct words *inputs, const char *path,
			 const struct buffer *file)
{
	char *copy = new_task_path();

	if (inputs->count > 1 || plan->refuses_linked)
		fail_input(
			"%s is already linked, so nothing can be built from it%s",
			path,
			plan->refuses_linked ?
				"" :
				" (a task's arguments go after --)");
	if (asks_to_compile(plan->options))
		message("%s is already linked, so --cc, --cflags and -O have no effect on it",
			path);
	file_write(copy, file->bytes, file->size);
	return copy;
}

/* Returns whether the task must be compiled. */
static bool plan_task(struct program_plan *plan, struct words inputs,
		      struct isa_choice *choice)
{
	struct recipe recipe = { .inputs = inputs };
	struct buffer file = { 0 };

	words_each(path, &inputs)
		if (inspect(choice, path, &file))
			recipe.linked = copy_linked(plan, &inputs, path, &file);
	free(file.bytes);
	*array_add(&plan->tasks) = recipe;
	return inputs.count && !recipe.linked;
}

void program_plan(struct program_plan *plan, const struct words *inputs,
		  const struct words *more_tasks, struct isa_choice *choice)
{
	bool compiles;

	if (1 + more_tasks->count > BUNDLE_MAX_TASKS)
		fail_input("a run takes at most %d tasks, not %zu",
			   BUNDLE_MAX_TASKS, 1 + more_tasks->count);
	compiles = plan_task(plan, *inputs, choice);
	words_each(path, more_tasks) {
		struct words input = { 0 };

		words_add(&input, path);
		compiles |= plan_task(plan, input, choice);
	}
	if (!compiles && !inputs->count && asks_to_compile(plan->options)) {
		words_add(&plan->tasks.item->inputs, suite_source());
		compiles = true;
	}
	if (compiles) {
		plan->compiler = compile_find_compiler(plan->options->cc);
		isa_narrow(choice, plan->compiler.only, plan->options->cc);
	}
}

static char *compile(const struct words *inputs,
		     const struct program_plan *plan, const struct isa *isa)
{
	if (inputs->count == 1 &&
	    text_equal(path_name(inputs->word[0]), "suite.c") &&
	    file_is_same(inputs->word[0], suite_source()))
		return suite_compile(plan->options, &plan->compiler, isa);
	return compile_task(inputs, plan->options, &plan->compiler, isa);
}

static void build_task(struct program *program, const struct program_plan *plan,
		       const struct recipe *recipe)
{
	const struct words *inputs = &recipe->inputs;

	program->path = inputs->count ? recipe->linked :
					isa_built_file(program->isa, SUITE);
	program->origin = recipe->linked ? inputs->word[0] : NULL;
	program->name = inputs->count ? path_name(inputs->word[0]) : SUITE;
	if (!program->path) {
		program->path = new_task_path();
		if (rename(compile(inputs, plan, program->isa), program->path))
			fail_input("%s: %m", program->path);
	}
	load(program);
}

size_t program_build(const struct program_plan *plan, const struct isa *only,
		     struct program programs[ISA_COUNT])
{
	size_t count = 0;

	isa_each(isa, only) {
		struct program *program = NULL;

		array_each(recipe, &plan->tasks) {
			if (program)
				program = program->next_task =
					zeroed(1, sizeof(*program));
			else
				program = &programs[count++];
			*program = (struct program){ .isa = isa,
						     .one_of_two = !only };
			build_task(program, plan, recipe);
		}
	}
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
	return program_of_file(isa, "vdso", isa_built_file(isa, "vdso.elf"));
}
