/*
 * Each walker becomes one self-contained object: its sources, its own copy of what
 * it uses of libfwalk and libwalker, and no global symbol. So two walkers may
 * use the same names, and none can name anything of the supervisor's.
 */
#include "walker/own_walker.h"

#include <ctype.h>
#include <sys/stat.h>

#include "base/cleanup.h"
#include "base/file.h"
#include "base/phrase.h"
#include "base/process.h"
#include "program/compile.h"
#include "walker/linux_tree.h"

/* The size of the section that holds the name: see lib/harness/own/entry.c. */
#define NAME_SIZE 48
#define LONGEST_STEM 40

static bool is_reserved(const char *name)
{
	return text_equal(name, OWN_WALKER_LINUX) ||
	       own_walker_is_built_in(name);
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
		       !options->linux_tree && !options->commands.count;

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

	words_split(&names, WALKER_BUILT_INS " " WALKER_PEERS);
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
				   compile_is_source(path) ? ".c" : "-command");
	name = stem;
	for (int number = 2; words_contain(taken, name); number++)
		name = text_format("%s-%d", stem, number);
	return name;
}

static void check_source(const char *option, const char *path)
{
	free(file_read(path).bytes);
	if (!compile_is_source(path))
		fail_input("%s %s: that is not a .c or .S file", option, path);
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
		bool is_interpreter = text_starts(word, "/") &&
				      word == words.word[0] &&
				      words.count > 1 && strstr(word, "/bin/");

		if (!is_interpreter && !stat(word, &status) &&
		    S_ISREG(status.st_mode))
			return word;
	}
	return words.word[0];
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
	if (sources->count && !files->count)
		fail_input("--walker-source needs a --walker FILE.c");
	if (!options->linux_tree &&
	    words_contain(&options->names, OWN_WALKER_LINUX))
		fail_input("--walker " OWN_WALKER_LINUX " needs --linux DIR");
	if (options->linux_tree) {
		linux_tree_check(options->linux_tree);
		words_add(&names, OWN_WALKER_LINUX);
	}
	words_append(&names, &options->command_names);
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
		return linux_tree_source(options->linux_tree, isa);
	return own_walker_command(options, name);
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

static char *scratch(const struct isa *isa, const char *name, const char *part)
{
	return cleanup_scratch_path(
		text_format("walker-%s-%s%s", isa->name, name, part));
}

/* The supervisor's flags, which the build has written down, then the user's. */
static struct words compiler_for(const struct walker_options *options,
				 const struct isa *isa)
{
	struct words command = { 0 };

	words_add(&command, isa_tool(isa, "gcc"));
	words_split(&command,
		    file_read(isa_built_file(isa, "walker.flags")).bytes);
	WORDS_ADD(&command, "-nostdinc", "-iwithprefix", "include", "-isystem",
		  process_built_file("share/walker"), "-idirafter",
		  isa_built_file(isa, "sysroot/include"));
	words_append(&command, &options->cflags);
	return command;
}

static const char *compile(const struct walker_options *options,
			   const struct isa *isa, const char *source,
			   const char *object)
{
	struct words command = compiler_for(options, isa);

	/* A compiler takes "@name" for a file of options. */
	WORDS_ADD(&command, "-c",
		  strchr("@-", *source) ? text_format("./%s", source) : source,
		  "-o", object);
	message_progress("%s: compiling %s", isa->name, source);
	if (!process_relay(&command))
		fail_input("%s does not compile for %s", source, isa->name);
	return object;
}

/* A walker may leave undefined only explain's hooks, which note its reads. */
static void check_undefined(const struct isa *isa, const char *object,
			    const char *origin)
{
	struct words command = { 0 }, listing = { 0 }, missing = { 0 };
	struct buffer output = { 0 };

	WORDS_ADD(&command, isa_tool(isa, "nm"), "--undefined-only", object);
	if (process_run(&command, &output, true) && output.size)
		words_split(&listing, output.bytes);
	for (size_t i = 0; i + 1 < listing.count; i += 2)
		if (text_equal(listing.word[i], "U") &&
		    !text_starts(listing.word[i + 1], "__asan_") &&
		    !text_equal(listing.word[i + 1], "_GLOBAL_OFFSET_TABLE_"))
			words_add(&missing, listing.word[i + 1]);
	if (words_contain(&missing, "fwalk_user_walk"))
		fail_input(
			"%s does not define fwalk_user_walk (see %s; a walker's other files go after --walker-source)",
			origin, process_built_file("share/walker/fwalk.h"));
	if (missing.count)
		fail_input(
			"%s does not link for %s: nothing defines %s (a walker has its own sources, libfwalk and <string.h>, but no other library and no floating point)",
			origin, isa->name, words_join(&missing, ", "));
}

static const char *link_walker(const struct walker_options *options,
			       const struct isa *isa, const struct words *parts,
			       const char *name, const char *origin)
{
	char *object = scratch(isa, name, ".o");
	char *label = scratch(isa, name, ".name");
	struct words link = { 0 }, localize = { 0 };
	char padded[NAME_SIZE] = { 0 };

	WORDS_ADD(&link, isa_tool(isa, "ld"), "-r", "-d", "-z", "noexecstack",
		  "-u", "own_walker_name", "-o", object);
	words_append(&link, parts);
	words_add(&link, isa_built_file(isa, "libwalker.a"));
	if (options->probed)
		words_add(&link, isa_built_file(isa, "libprobed.a"));
	words_add(&link, isa_built_file(isa, "libfwalk.a"));
	if (!process_relay(&link))
		fail_input("%s does not link for %s", origin, isa->name);
	check_undefined(isa, object, origin);

	snprintf(padded, sizeof(padded), "%s", name);
	file_write(label, padded, sizeof(padded));
	WORDS_ADD(&localize, isa_tool(isa, "objcopy"), "--wildcard",
		  "--localize-symbol=*", "--update-section",
		  text_format(".rodata.own_walker_name=%s", label), object);
	if (!process_relay(&localize))
		fail_run("objcopy failed on %s", origin);
	return object;
}

void own_walker_compile(const struct walker_options *options,
			const struct isa *isa, struct words *objects)
{
	const struct words *files = &options->files;
	const struct words *sources = &options->sources;
	struct words names = own_walker_names(options);
	struct words shared = { 0 };

	for (size_t i = 0; i < sources->count; i++)
		words_add(&shared,
			  compile(options, isa, sources->word[i],
				  scratch(isa, "", text_format("+%zu.o", i))));
	for (size_t i = 0; i < files->count; i++) {
		const char *name = names.word[i];
		struct words parts = { 0 };

		words_add(&parts, compile(options, isa, files->word[i],
					  scratch(isa, name, "+main.o")));
		words_append(&parts, &shared);
		words_add(objects, link_walker(options, isa, &parts, name,
					       files->word[i]));
	}
	if (options->linux_tree) {
		struct words compiler = compiler_for(options, isa);
		struct words parts = { 0 };

		words_add(&parts, linux_tree_compile(options->linux_tree, isa,
						     &compiler));
		words_add(objects,
			  link_walker(options, isa, &parts, OWN_WALKER_LINUX,
				      text_format("the walker of %s",
						  options->linux_tree)));
	}
	message_clear_progress();
}
