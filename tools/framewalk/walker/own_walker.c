#include "walker/own_walker.h"

#include <ctype.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/phrase.h"
#include "program/compile.h"
#include "program/elf_check.h"
#include "walker/linux_tree.h"

#define LONGEST_STEM 40
#define LONGEST_SYMBOL 100

static bool is_reserved(const char *name)
{
	return text_equal(name, OWN_WALKER_LINUX) ||
	       own_walker_is_built_in(name);
}

static void narrow_by_objects(struct isa_choice *choice,
			      const struct words *paths)
{
	words_each(path, paths) {
		struct buffer file = file_read(path);

		if (compile_is_object(path))
			isa_narrow(choice, elf_check_object(path, &file), path);
		free(file.bytes);
	}
}

/*
 * `--walker linux-2019 --walker frame` suits both ISAs, each taking the names
 * that it has. But every ISA needs some walker, and every name some ISA.
 */
void own_walker_narrow(struct isa_choice *choice,
		       const struct walker_options *options)
{
	const struct words *walkers = &options->names;
	const struct words *required = &options->required;
	bool is_lone = walkers->count == 1 && !options->files.count &&
		       !options->linux_tree && !options->commands.count &&
		       !options->functions.count;

	narrow_by_objects(choice, &options->files);
	narrow_by_objects(choice, &options->sources);
	words_each(name, walkers)
		if (choice->only || is_lone)
			isa_narrow_by(choice, ISA_WALKERS, "--walker", name);
	for (size_t i = 0; i < required->count && choice->only; i++)
		isa_narrow_by(choice, ISA_WALKERS, "--require",
			      text_before(required->word[i], ":"));
}

struct words own_walker_built_ins(void)
{
	struct words names = { 0 };

	words_split(&names,
		    WALKER_BUILT_INS " " WALKER_PEERS " " WALKER_LIBGCC);
	return names;
}

bool own_walker_is_built_in(const char *name)
{
	struct words names = own_walker_built_ins();

	return words_contain(&names, name);
}

bool own_walker_is_peer(const char *name)
{
	return strstr(" " WALKER_PEERS " ", phrase(" %s ", name));
}

static bool is_walker_file(const char *path)
{
	return compile_is_source(path) || compile_is_object(path);
}

/* A name must be valid in the boot arguments, and differ from all others. */
static const char *name_of(const char *path, const struct words *taken)
{
	char *stem = text_format("%.*s", LONGEST_STEM, path_stem(path));
	const char *name;

	for (char *at = stem; *at; at++)
		if (!isalnum((unsigned char)*at) && !strchr("-.", *at))
			*at = '_';
	if (!*stem || is_reserved(stem))
		stem = text_format("%s%s", stem,
				   is_walker_file(path) ? path_extension(path) :
							  "-command");
	name = stem;
	for (int number = 2; words_contain(taken, name); number++)
		name = text_format("%s-%d", stem, number);
	return name;
}

static void check_source(const char *option, const char *path)
{
	free(file_read(path).bytes);
	if (!is_walker_file(path))
		fail_input(
			"%s %s: that is not a .c or .S file, nor a .cc, .cpp, .o or .a file",
			option, path);
}

/* The first of its words that is a file of the user's, as in "python3 mine.py". */
static const char *file_in(const char *command)
{
	struct words words = { 0 };
	struct stat status;

	if (!words_split(&words, command))
		fail_input("--walker-command has an unclosed quote: %s",
			   command);
	if (!words.count)
		fail_input("--walker-command is empty");
	words_each(word, &words) {
		bool is_interpreter =
			word == words.word[0] && words.count > 1 &&
			strstr(word, text_starts(word, "/") ? "/bin/" :
							      "/bin/python");

		if (!is_interpreter && !stat(word, &status) &&
		    S_ISREG(status.st_mode)) {
			file_protect(word);
			return word;
		}
	}
	return words.word[0];
}

static void check_function(const char *symbol, const struct words *taken)
{
	size_t length = 0;

	while (isalnum((unsigned char)symbol[length]) || symbol[length] == '_')
		length++;
	if (symbol[length] || length > LONGEST_SYMBOL)
		fail_input(
			"--walker-function needs a symbol of up to %d letters, digits and underscores, not '%s'",
			LONGEST_SYMBOL, symbol);
	if (is_reserved(symbol) || words_contain(taken, symbol))
		fail_input("--walker-function %s: another walker has that name",
			   symbol);
}

struct words own_walker_names(const struct walker_options *options)
{
	const struct words *files = &options->files;
	const struct words *sources = &options->sources;
	struct words names = { 0 };

	for (size_t i = 0; i < files->count; i++) {
		check_source("--walker", files->word[i]);
		words_add(&names, name_of(files->word[i], &names));
	}
	for (size_t i = 0; i < sources->count; i++)
		check_source("--walker-source", sources->word[i]);
	if (sources->count && !files->count && !options->linux_tree)
		fail_input(
			"--walker-source needs a --walker FILE.c or --linux DIR");
	if (options->linux_entry && !options->linux_tree)
		fail_input("--linux-entry needs --linux DIR");
	if (!options->linux_tree &&
	    words_contain(&options->names, OWN_WALKER_LINUX))
		fail_input("--walker " OWN_WALKER_LINUX " needs --linux DIR");
	if (options->direct && !files->count)
		fail_input("--walker-direct needs a --walker FILE.c");
	if (options->linux_tree) {
		linux_tree_check(options->linux_tree);
		words_add(&names, OWN_WALKER_LINUX);
	}
	words_append(&names, &options->command_names);
	words_each(symbol, &options->functions) {
		check_function(symbol, &names);
		words_add(&names, symbol);
	}
	return names;
}

void own_walker_name_commands(struct walker_options *options)
{
	words_each(command, &options->commands) {
		struct words taken = own_walker_names(options);

		words_add(&options->command_names,
			  name_of(file_in(command), &taken));
	}
}

const char *own_walker_command(const struct walker_options *options,
			       const char *name)
{
	for (size_t i = 0; i < options->command_names.count; i++)
		if (text_equal(options->command_names.word[i], name))
			return options->commands.word[i];
	return NULL;
}

bool own_walker_is_on_host(const struct walker_options *options,
			   const char *name)
{
	return own_walker_is_peer(name) || own_walker_command(options, name);
}

const char *own_walker_origin(const struct walker_options *options,
			      const struct isa *isa, const char *name)
{
	struct words names = own_walker_names(options);

	for (size_t i = 0; i < options->files.count; i++)
		if (text_equal(names.word[i], name))
			return options->files.word[i];
	if (options->linux_tree && text_equal(name, OWN_WALKER_LINUX))
		return linux_tree_source(options, isa);
	return own_walker_command(options, name);
}

bool own_walker_is_direct(const struct walker_options *options,
			  const char *name)
{
	struct words names = own_walker_names(options);

	for (size_t i = 0; options->direct && i < options->files.count; i++)
		if (text_equal(names.word[i], name))
			return true;
	return text_equal(name, WALKER_LIBGCC);
}

bool own_walker_is_in_task(const struct walker_options *options,
			   const char *name)
{
	return own_walker_is_direct(options, name) ||
	       words_contain(&options->functions, name);
}

const char *own_walker_name(const struct walker_options *options,
			    const char *word)
{
	const struct words *files = &options->files;
	struct words names = own_walker_names(options);

	for (size_t i = 0; i < files->count; i++)
		if (text_equal(word, files->word[i]))
			return names.word[i];
	for (size_t i = 0; i < files->count; i++)
		if (text_equal(word, path_name(files->word[i])))
			return names.word[i];
	return word;
}

struct words own_walker_list(const struct walker_options *options,
			     const struct isa *isa, const struct words *more)
{
	struct words own = own_walker_names(options);
	struct words wanted = { 0 }, list = { 0 };

	if (!options->names.count)
		words_add_each(&wanted, isa->list[ISA_WALKERS]);
	words_append(&wanted, &options->names);
	if (more)
		words_append(&wanted, more);
	words_each(name, &wanted)
		if (isa_has_walker(isa, name) && !words_contain(&list, name) &&
		    !words_contain(&own, name))
			words_add(&list, name);
	words_append(&list, &own);
	if (list.count > WALKER_MAX)
		fail_input("at most %d walkers can be judged at once",
			   WALKER_MAX);
	return list;
}

const char *own_walker_sole(const struct walker_options *options,
			    const char *command)
{
	struct words names = own_walker_names(options);

	words_each(name, &options->names)
		if (!text_equal(name, OWN_WALKER_LINUX))
			words_add(&names, name);
	if (names.count > 1)
		fail_input("%s takes only one --walker%s", command,
			   options->linux_tree ? ", or --linux alone" : "");
	return names.count ? names.word[0] : NULL;
}
