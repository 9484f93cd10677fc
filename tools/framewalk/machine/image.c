#include "machine/image.h"

#include <endian.h>

#include "base/cleanup.h"
#include "base/process.h"
#include "machine/firmware.h"

#define MAX_ARGUMENTS 895

#define GIGABYTE (UINT64_C(1) << 30)
#define HEADER_TEXT_OFFSET 8 /* in boot/riscv64/entry.S */

/* With no ISA chosen, a base in the first gigabyte means s390x. */
static bool fits(const struct image *image, const struct machine_job *job,
		 const struct isa *isa)
{
	uint64_t lowest = job->one_of_two && !isa->starts_from_psw ?
				  GIGABYTE :
				  isa->lowest_base;

	return !image->base ||
	       (image->base >= lowest && image->base < isa->base_limit);
}

/* U-Boot's booti moves an image to this offset from the start of RAM. */
static void set_ram_offset(struct flat *flat, uint64_t ram)
{
	uint64_t offset = htole64(flat->entry - ram);

	if (ram > flat->entry)
		fail_input("--ram %#" PRIx64 " lies above the base, %#" PRIx64,
			   ram, flat->entry);
	memcpy(flat->bytes.bytes + HEADER_TEXT_OFFSET, &offset, sizeof(offset));
}

/* Wraps bytes in an object file, in the section that the linker script names. */
static const char *wrap(const struct isa *isa, const char *section,
			const void *bytes, size_t size)
{
	const char *name = text_format("%s%s", isa->name, section);
	const char *data = cleanup_scratch_path(name);
	const char *object = text_format("%s.o", data);
	struct words command = { 0 };

	file_write(data, bytes, size);
	/* Its symbols are named after the path, which differs from run to run. */
	WORDS_ADD(&command, isa_tool(isa, "objcopy"), "-I", "binary", "-O",
		  isa->elf_target, "--strip-all", "--rename-section",
		  text_format(".data=%s,alloc,load,readonly,data,contents",
			      section),
		  data, object);
	if (!process_relay(&command))
		fail_run("%s failed", command.word[0]);
	return object;
}

static const char *wrap_initrd(const struct machine_job *job)
{
	struct buffer initrd;
	const char *object;

	initrd = machine_initrd(job);
	object = wrap(job->isa, ".builtin.initrd", initrd.bytes, initrd.size);
	free(initrd.bytes);
	return object;
}

struct machine_outcome image_write(struct machine *machine,
				   const struct machine_job *job)
{
	struct image *image = (struct image *)machine;
	const struct isa *isa = job->isa, *other = &isa_table[isa == isa_table];
	bool other_too = job->one_of_two && fits(image, job, other);
	char *arguments = words_join(&job->boot_arguments, " ");
	struct words objects = { 0 };
	struct output output;
	struct flat flat;

	/* An address that only one of them can have picks that ISA. */
	if (!fits(image, job, isa) && !other_too)
		fail_input("--base for %s must be from %#" PRIx64
			   " and below %#" PRIx64,
			   isa->name, isa->lowest_base, isa->base_limit);
	if (!fits(image, job, isa))
		return (struct machine_outcome){ 0 };
	if (strlen(arguments) > MAX_ARGUMENTS)
		fail_input("the boot arguments are longer than %d characters",
			   MAX_ARGUMENTS);
	output = output_open(image->path, other_too ? isa->name : NULL, 0666);

	words_add(&objects, wrap(isa, ".builtin.arguments", arguments,
				 strlen(arguments)));
	if (machine_has_initrd(job))
		words_add(&objects, wrap_initrd(job));
	flat = flat_read(
		firmware_build(job->walkers, isa, &objects, image->base));
	if (flat.end > isa->base_limit)
		fail_input("the image would end at %#" PRIx64
			   ", and for %s it must end below %#" PRIx64,
			   flat.end, isa->name, isa->base_limit);
	if (image->has_ram && !isa->starts_from_psw)
		set_ram_offset(&flat, image->ram);
	image_format_write(output.stream, image->format, isa, &flat);
	output_commit(&output);
	*array_add(&image->written) = (struct image_file){ isa, output.path,
							   flat.entry, flat.end,
							   arguments };
	if (!image->quiet)
		message("%s: wrote %s (%s), which takes %#" PRIx64
			" to %#" PRIx64,
			isa->name, output.path, image->format, flat.entry,
			flat.end);
	flat_free(&flat);
	return (struct machine_outcome){ 0 };
}
