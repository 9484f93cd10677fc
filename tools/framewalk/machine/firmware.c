#include "machine/firmware.h"

#include "base/cleanup.h"
#include "base/process.h"
#include "walker/walker_link.h"

/* The same command as in boot/boot.mk. */
static const char *link_with(const struct isa *isa, const struct words *objects,
			     uint64_t base)
{
	static unsigned int links;
	char *path = cleanup_scratch_path(
		text_format("firmware-%s-%u.elf", isa->name, links++));
	struct words command = { 0 };

	WORDS_ADD(&command, isa_tool(isa, "ld"), "-static", "-z", "noexecstack",
		  "-z", "max-page-size=4096", "--gc-sections");
	if (base)
		words_add(&command,
			  text_format("--defsym=firmware_base=0x%" PRIx64,
				      base));
	WORDS_ADD(&command, "-T", isa_built_file(isa, "firmware.ld"), "-o",
		  path, isa_built_file(isa, "firmware.o"));
	words_append(&command, objects);
	words_add(&command, isa_built_file(isa, "libfwalk.a"));
	if (!process_relay(&command))
		fail_input("the firmware does not link for %s", isa->name);
	return path;
}

const char *firmware_build(const struct walker_options *options,
			   const struct isa *isa, const struct words *objects,
			   uint64_t base)
{
	static struct known {
		struct words walkers;
		const char *usual; /* with the walkers alone */
	} table[ISA_COUNT];
	struct known *known = &table[isa - isa_table];
	struct words all = { 0 };

	if (options && !known->walkers.count)
		walker_link_all(options, isa, &known->walkers);
	words_append(&all, &known->walkers);
	if (objects)
		words_append(&all, objects);
	if (base || all.count > known->walkers.count)
		return link_with(isa, &all, base);
	if (!known->usual)
		known->usual = all.count ? link_with(isa, &all, 0) :
					   isa_built_file(isa, "firmware.elf");
	return known->usual;
}
