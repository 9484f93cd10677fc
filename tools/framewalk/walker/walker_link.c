/*
 * Each walker becomes one self-contained object: its sources, its own copy of what
 * it uses of libfwalk and libwalker, and no global symbol. So two walkers may
 * use the same names, and none can name anything of the supervisor's. A direct
 * walker's object holds a whole program.
 */
#include "walker/walker_link.h"

#include "base/file.h"
#include "base/process.h"
#include "program/compile.h"
#include "walker/linux_tree.h"
#include "walker/walker_compile.h"

/* The size of the section that holds the name: see lib/harness/own/entry.c. */
#define NAME_SIZE 48

struct linking {
	const struct isa *isa;
	const char *name;
	const char *origin; /* for messages */
	struct words parts;
	bool has_objects; /* that we did not compile */
	bool probed;
};

/* The names that nm lists with this option, and with this letter. */
static struct words list_symbols(const struct isa *isa, const char *object,
				 const char *option, const char *letter)
{
	struct words command = { 0 }, listing = { 0 }, names = { 0 };
	struct buffer output = { 0 };

	WORDS_ADD(&command, isa_tool(isa, "nm"), option, object);
	if (process_run(&command, &output, true) && output.size)
		words_split(&listing, output.bytes);
	for (size_t i = 0; i + 1 < listing.count; i++)
		if (text_equal(listing.word[i], letter))
			words_add(&names, listing.word[++i]);
	return names;
}

/* A walker may leave undefined only explain's hooks, which note its reads. */
static void check_undefined(const struct linking *linking, const char *object)
{
	const struct isa *isa = linking->isa;
	struct words all = list_symbols(isa, object, "--undefined-only", "U");
	struct words missing = { 0 };

	words_each(name, &all)
		if (!text_starts(name, "__asan_") &&
		    !text_equal(name, "_GLOBAL_OFFSET_TABLE_"))
			words_add(&missing, name);
	if (words_contain(&missing, "fwalk_user_walk"))
		fail_input(
			"%s does not define fwalk_user_walk (see %s; a walker's other files go after --walker-source)",
			linking->origin,
			process_built_file("share/walker/fwalk.h"));
	if (missing.count)
		fail_input(
			"%s does not link for %s: nothing defines %s (a walker has its own sources, libfwalk, malloc and <string.h>, but no other library and no floating point)",
			linking->origin, isa->name, words_join(&missing, ", "));
}

/* The hooks are optional, so nothing else would take them from an archive. */
static void want_hooks(struct words *link, const struct linking *linking)
{
	words_each(part, &linking->parts) {
		struct words defined;

		if (!text_equal(path_extension(part), ".a"))
			continue;
		defined = list_symbols(linking->isa, part, "-g", "T");
		words_each(name, &defined)
			if (text_starts(name, "fwalk_user_"))
				WORDS_ADD(link, "-u", name);
	}
}

/*
 * `entry` is the archive with the entry point. It comes first, so that the result
 * has our float ABI. Objects may have another: no call of ours passes a float.
 */
static void link_parts(struct words *link, const struct linking *linking,
		       const char *entry)
{
	const struct isa *isa = linking->isa;

	want_hooks(link, linking);
	if (linking->has_objects)
		WORDS_ADD(link, "--no-warn-mismatch",
			  "--defsym=own_has_objects=1");
	WORDS_ADD(link, "-z", "noexecstack", isa_built_file(isa, entry),
		  "--start-group");
	words_append(link, &linking->parts);
	WORDS_ADD(link, "--end-group", isa_built_file(isa, "libwalker.a"));
	if (linking->probed)
		words_add(link, isa_built_file(isa, "libprobed.a"));
	words_add(link, isa_built_file(isa, "libfwalk.a"));
	if (!process_relay(link))
		fail_input("%s does not link for %s", linking->origin,
			   isa->name);
}

static void run_tool(const struct linking *linking, const struct words *command)
{
	if (!process_relay(command))
		fail_run("%s failed on %s", command->word[0], linking->origin);
}

static const char *link_for_supervisor(const struct linking *linking)
{
	const struct isa *isa = linking->isa;
	char *object = walker_scratch(isa, linking->name, ".o");
	char *label = walker_scratch(isa, linking->name, ".name");
	struct words link = { 0 }, localize = { 0 };
	char padded[NAME_SIZE] = { 0 };

	WORDS_ADD(&link, isa_tool(isa, "ld"), "-r", "-d",
		  "--force-group-allocation", "-T",
		  process_built_file("share/walker/walker.ld"), "-u",
		  "own_walker_name", "-o", object);
	link_parts(&link, linking, "libwalker.a");
	check_undefined(linking, object);

	snprintf(padded, sizeof(padded), "%s", linking->name);
	file_write(label, padded, sizeof(padded));
	WORDS_ADD(&localize, isa_tool(isa, "objcopy"), "--wildcard",
		  "--localize-symbol=*", "--update-section",
		  text_format(".rodata.own_walker_name=%s", label), object);
	run_tool(linking, &localize);
	return object;
}

const char *walker_link_program(const struct isa *isa, const char *name)
{
	return text_equal(name, WALKER_LIBGCC) ?
		       isa_built_file(isa, "libgcc.elf") :
		       walker_scratch(isa, name, ".elf");
}

/* The same steps as for libgcc, in lib/intask/intask.mk. */
static const char *link_direct(const struct linking *linking)
{
	const struct isa *isa = linking->isa;
	const char *program = walker_link_program(isa, linking->name);
	char *image = walker_scratch(isa, linking->name, ".image");
	char *object = walker_scratch(isa, linking->name, ".o");
	struct words link = { 0 }, strip = { 0 }, embed;

	WORDS_ADD(&link, isa_tool(isa, "ld"), "-static", "-z",
		  "max-page-size=4096", "--gc-sections", "-T",
		  isa_built_file(isa, "direct.ld"), "-u", "direct_entry", "-o",
		  program);
	link_parts(&link, linking, "libdirect.a");
	WORDS_ADD(&strip, isa_tool(isa, "objcopy"), "--strip-all", program,
		  image);
	run_tool(linking, &strip);

	embed = walker_compiler(&(struct walker_options){ 0 }, isa);
	WORDS_ADD(&embed, text_format("-DNAME=\"%s\"", linking->name),
		  text_format("-DFILE=\"%s\"", path_name(image)), "-Xassembler",
		  text_format("-I%s", path_folder(image)), "-c",
		  process_built_file("share/walker/embed.S"), "-o", object);
	run_tool(linking, &embed);
	return object;
}

static void add_part(struct linking *linking,
		     const struct walker_options *options, const char *source,
		     const char *suffix)
{
	const struct isa *isa = linking->isa;

	linking->has_objects |= compile_is_object(source);
	words_add(&linking->parts,
		  walker_compile(options, isa, source,
				 walker_scratch(isa, linking->name, suffix)));
}

static const char *link_tree(const struct walker_options *options,
			     const struct linking *shared)
{
	const struct isa *isa = shared->isa;
	struct words compiler = walker_compiler(options, isa);
	struct linking linking = {
		isa, OWN_WALKER_LINUX,
		text_format("the walker of %s", options->linux_tree),
		.has_objects = shared->has_objects, .probed = options->probed
	};

	words_add(&linking.parts, linux_tree_compile(options, isa, &compiler));
	words_append(&linking.parts, &shared->parts);
	return link_for_supervisor(&linking);
}

void walker_link_all(const struct walker_options *options,
		     const struct isa *isa, struct words *objects)
{
	const struct words *files = &options->files;
	struct words names = own_walker_names(options);
	struct linking shared = { isa, .name = "" };

	for (size_t i = 0; i < options->sources.count; i++)
		if (!linux_tree_owns(options, options->sources.word[i]))
			add_part(&shared, options, options->sources.word[i],
				 text_format("+%zu.o", i));
	for (size_t i = 0; i < files->count; i++) {
		struct linking linking = { isa, names.word[i], files->word[i],
					   .has_objects = shared.has_objects,
					   .probed = options->probed };

		add_part(&linking, options, files->word[i], "+main.o");
		words_append(&linking.parts, &shared.parts);
		words_add(objects, options->direct ?
					   link_direct(&linking) :
					   link_for_supervisor(&linking));
	}
	if (options->linux_tree)
		words_add(objects, link_tree(options, &shared));
	message_clear_progress();
}
