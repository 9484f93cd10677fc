/* The checks that the loader relies on. */
#include "support.h"

#include <stdlib.h>

#include "lib/elf/elf.h"

#define MACHINE 243
#define NAMES "\0.names\0.symtab"

struct file {
	struct elf_header header;
	struct elf_segment segments[2];
	uint8_t code[16];
	char names[sizeof(NAMES)];
	struct elf_symbol symbols[1];
	struct elf_section sections[3];
};

#define AT(member) offsetof(struct file, member)

static const struct elf_demands demands = { MACHINE, 0x1000, 0x100000 };

static const struct file good = {
	.header = {
		.e_ident = { 0x7f, 'E', 'L', 'F', 2, __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? 1 : 2 },
		.e_type = ET_EXEC, .e_machine = MACHINE, .e_entry = 0x10004,
		.e_phoff = AT(segments), .e_phentsize = sizeof(struct elf_segment), .e_phnum = 2,
		.e_shoff = AT(sections), .e_shentsize = sizeof(struct elf_section), .e_shnum = 3, .e_shstrndx = 1,
	},
	.segments = {
		{ PT_LOAD, PF_X, AT(code), 0x10000, 0, 16, 16, 0 },
		{ PT_LOAD, PF_W, 0, 0x11000, 0, 0, 0x500, 0 },
	},
	.names = NAMES,
	.symbols = { { .st_value = 0x10004 } },
	.sections = {
		[1] = { .sh_name = 1, .sh_offset = AT(names), .sh_size = sizeof(NAMES) },
		[2] = { .sh_name = 8, .sh_type = SHT_SYMTAB, .sh_offset = AT(symbols), .sh_size = sizeof(struct elf_symbol) },
	},
};

static struct elf elf;

static void a_good_file_is_described(void **state)
{
	struct elf_symbol symbol;

	assert_null(elf_open(&elf, &good, sizeof(good), &demands));
	assert_int_equal(elf.code_low, 0x10000);
	assert_int_equal(elf.code_high, 0x10010);
	assert_int_equal(elf.high, 0x11500);
	assert_int_equal(elf_section_named(&elf, ".names").sh_offset,
			 AT(names));
	assert_int_equal(elf_section_named(&elf, ".names").sh_size,
			 sizeof(NAMES));
	assert_int_equal(elf_section_named(&elf, ".name").sh_offset, 0);
	assert_true(elf_symbol(&elf, 0, &symbol));
	assert_int_equal(symbol.st_value, 0x10004);
	assert_false(elf_symbol(&elf, 1, &symbol));
}

static void assert_refused(const struct file *file, const char *words)
{
	const char *problem = elf_open(&elf, file, sizeof(*file), &demands);

	if (!problem || !strstr(problem, words))
		fail_msg("wanted \"%s\", got \"%s\"", words,
			 problem ? problem : "");
}

#define REFUSED(member, value, words) \
	(file = good, file.member = (value), assert_refused(&file, words))

static void each_fault_is_named(void **state)
{
	struct file file;

	REFUSED(header.e_ident[0], '#', "not an ELF file");
	REFUSED(header.e_ident[4], 1, "not 64-bit");
	REFUSED(header.e_ident[5], good.header.e_ident[5] ^ 3,
		"another machine");
	REFUSED(header.e_machine, 62, "another machine");
	REFUSED(header.e_type, 1, "not a linked executable");
	REFUSED(header.e_entry, 0x10010, "entry point");
	REFUSED(header.e_entry, 0x11000, "entry point");
	REFUSED(header.e_entry, 0x10001, "entry point");
	REFUSED(header.e_phoff, UINT64_MAX - 7, "truncated");
	REFUSED(header.e_shstrndx, 3, "damaged");
	REFUSED(segments[1].p_type, PT_INTERP, "damaged");
	REFUSED(segments[1].p_vaddr, 0x10008, "overlap");
	REFUSED(segments[1].p_memsz, UINT64_MAX, "damaged");
	REFUSED(segments[1].p_memsz, INT64_MAX, "outside a task's addresses");
	REFUSED(segments[0].p_vaddr, 0, "outside a task's addresses");
	REFUSED(segments[0].p_filesz, 17, "damaged");
	REFUSED(segments[0].p_offset, UINT64_MAX, "truncated");
	REFUSED(sections[2].sh_size, 1000, "truncated");
}

static void every_cut_is_refused(void **state)
{
	for (size_t size = 4; size < sizeof(good); size++) {
		void *cut = support_copy(&good, size);

		assert_string_equal(elf_open(&elf, cut, size, &demands),
				    "the ELF file is truncated");
		free(cut);
	}
}

/* Whatever is accepted must lead only to bytes of the file. */
static void no_damage_leads_outside_the_file(void **state)
{
	for (size_t bit = 0; bit < 8 * sizeof(good); bit++) {
		uint8_t *bytes = support_copy(&good, sizeof(good));
		struct elf_section found;

		bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
		if (!elf_open(&elf, bytes, sizeof(good), &demands)) {
			found = elf_section_named(&elf, ".symtab");
			assert_true(found.sh_offset + found.sh_size <=
				    sizeof(good));
		}
		free(bytes);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(a_good_file_is_described),
		TEST(each_fault_is_named),
		TEST(every_cut_is_refused),
		TEST(no_damage_leads_outside_the_file),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
