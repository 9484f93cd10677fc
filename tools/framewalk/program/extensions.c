#include "program/extensions.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "program/elf_check.h"

#define OPCODE_SYSTEM 0x73
#define CSR_CYCLE 0xc00 /* `unimp` writes to it */
#define DEFAULT_VLEN 128

/* QEMU's rv64 has these by default, or they only abbreviate others. */
static const char *const implied[] = {
	"m",	  "a",	      "f",	     "d",      "c",
	"b",	  "h",	      "zba",	     "zbb",    "zbc",
	"zbs",	  "zca",      "zcd",	     "zicsr",  "zk",
	"zkn",	  "zks",      "zkt",	     "zmmul",  "zaamo",
	"zalrsc", "zifencei", "zihintpause", "zicntr", "zihpm",
};

/* Those that QEMU 7.2 has, and those that are not turned on by NAME=true. */
static const struct known {
	const char *name;
	const char *setting;
	bool needs_qemu_10;
} known[] = {
	{ "v", "v=true,vext_spec=v1.0", false },
	{ "zfh", "Zfh=true", false },
	{ "zfhmin", "Zfhmin=true", false },
	{ "zbkb", "zbkb=true", false },
	{ "zbkc", "zbkc=true", false },
	{ "zbkx", "zbkx=true", false },
	{ "zknd", "zknd=true", false },
	{ "zkne", "zkne=true", false },
	{ "zknh", "zknh=true", false },
	{ "zkr", "zkr=true", false },
	{ "zksed", "zksed=true", false },
	{ "zksh", "zksh=true", false },
	/* These reuse encodings of C, so Zca must take its place. */
	{ "zcb", "zca=true,zcb=true", true },
	{ "zcmp", "c=false,zcd=false,zca=true,zcmp=true", true },
	{ "zcmt", "c=false,zcd=false,zca=true,zcmt=true", true },
};

/* The string such as "rv64i2p1_m2p0_zba1p0", or NULL. */
static char *read_arch(Elf *elf)
{
	const char *file, *found;
	GElf_Shdr section;
	size_t size;

	if (!elf_check_section(elf, ".riscv.attributes", &section))
		return NULL;
	file = elf_rawfile(elf, &size);
	if (section.sh_offset > size ||
	    section.sh_size > size - section.sh_offset)
		return NULL;
	file += section.sh_offset;
	found = memmem(file, section.sh_size, "rv64", strlen("rv64"));
	if (!found)
		return NULL;
	return text_format("%.*s", (int)(file + section.sh_size - found),
			   found);
}

/* Cuts the version from a word such as "zve32x1p0". */
static void cut_version(char *word)
{
	char *end = strrchr(word, 'p');

	if (!end || !isdigit((unsigned char)end[1]))
		return;
	while (end > word && isdigit((unsigned char)end[-1]))
		end--;
	*end = '\0';
}

static bool is_implied(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(implied); i++)
		if (text_equal(implied[i], name))
			return true;
	return false;
}

static struct known look_up(const char *name)
{
	/* V has all that its subsets Zve* have. */
	if (text_starts(name, "zve"))
		name = "v";
	for (size_t i = 0; i < COUNT_OF(known); i++)
		if (text_equal(known[i].name, name))
			return known[i];
	return (struct known){ name, text_format("%s=true", name), true };
}

/* Whether the instruction is `unimp` or privileged, or is not in the file. */
static bool is_always_illegal(const struct symbols *symbols, uint64_t pc)
{
	uint8_t code[4] = { 0 };
	unsigned int csr;

	if (!symbols_read(symbols, pc, code, 2) || (!code[0] && !code[1]))
		return true;
	if ((code[0] & 0x7f) != OPCODE_SYSTEM ||
	    !symbols_read(symbols, pc, code, 4))
		return false;
	/* Bits 9 and 8 are the privilege that it needs, also in sret and wfi. */
	csr = (unsigned int)(code[3] << 4 | code[2] >> 4);
	return csr & 0x300 || csr == CSR_CYCLE;
}

char *extensions_advice(const struct symbols *symbols, uint64_t pc,
			const char *cpu)
{
	const struct loaded_module *module = symbols_module(symbols, pc) ?:
						     symbols->program;
	char *rest = read_arch(object_read(module->object)->elf);
	struct words lacking = { 0 }, settings = { 0 };
	unsigned long vlen = DEFAULT_VLEN;
	bool needs_qemu_10 = false;

	if (!rest || is_always_illegal(symbols, pc))
		return NULL;
	WORDS_ADD(&settings, "rv64", "sscofpmf=true");
	strsep(&rest, "_"); /* the base ISA */
	for (char *name; (name = strsep(&rest, "_"));) {
		struct known extension;

		cut_version(name);
		if (text_starts(name, "zvl")) {
			unsigned long least = strtoul(name + 3, NULL, 10);

			vlen = least > vlen ? least : vlen;
			continue;
		}
		if (is_implied(name) ||
		    name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789")])
			continue;
		extension = look_up(name);
		if (!cpu ||
		    !strcasestr(cpu, text_format(",%s=true", extension.name)))
			words_add_once(&lacking, extension.name);
		needs_qemu_10 |= extension.needs_qemu_10;
		for (char *all = text_format("%s", extension.setting); all;)
			words_add_once(&settings, strsep(&all, ","));
	}
	if (!lacking.count)
		return NULL;
	if (vlen > DEFAULT_VLEN)
		words_add(&settings, text_format("vlen=%lu", vlen));
	return text_format("it is built for %s: try --cpu %s%s",
			   words_join(&lacking, ", "),
			   words_join(&settings, ","),
			   needs_qemu_10 ? ", with QEMU 10" : "");
}
