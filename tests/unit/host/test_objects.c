/* A damaged library may lose its names, but reading it stays within its bytes. */
#include "support.h"

#include "commands/record/symtab.h"

#define ROUNDS 1500

static struct object *open_copy(const struct program *file, size_t size)
{
	struct program *copy = resize(NULL, 1, sizeof(*copy));

	*copy = *file;
	copy->image = (struct buffer){ resize(NULL, size, 1), size, size };
	memcpy(copy->image.bytes, file->image.bytes, size);
	return object_of_program(copy, NULL);
}

/* Headers and tables lie at both ends, and .eh_frame_hdr in between. */
static void damage(const struct buffer *image, size_t frames)
{
	static const char values[] = { 0, 1, 0x7f, (char)0x80, (char)0xff };
	const size_t starts[] = { EI_NIDENT, frames, image->size - 2048 };

	for (long i = random() % 8; i >= 0; i--) {
		size_t at = starts[random() % 3] +
			    (size_t)random() % (random() % 2 ? 2048 : 48);

		image->bytes[at % image->size] =
			random() % 2 ? values[random() % 5] : (char)random();
	}
}

static size_t frames_offset(Elf *elf)
{
	GElf_Phdr header;

	for (int i = 0; gelf_getphdr(elf, i, &header); i++)
		if (header.p_type == PT_GNU_EH_FRAME)
			return header.p_offset;
	return EI_NIDENT;
}

static void check_isa(const struct isa *isa)
{
	const struct program *file = program_of_module(text_format(
		"/usr/%s-linux-gnu/lib/libnss_hesiod.so.2", isa->name));
	struct object *whole = object_read(open_copy(file, file->image.size));
	size_t named = 0;

	assert_true(whole->code.count > 1);
	for (int round = 0; round < ROUNDS; round++) {
		struct object *object = open_copy(
			file,
			file->image.size - (round % 16 ? 0 : (size_t)round));
		struct buffer copy;

		damage(&object->program->image, frames_offset(whole->elf));
		copy = symtab_replace(object);
		assert_true(copy.size >= object->program->image.size);
		named += object_function(object, whole->code.item->start) !=
			 NULL;
		free(copy.bytes);
	}
	assert_in_range(named, ROUNDS / 4, ROUNDS - 1);
}

static void test_damaged_libraries(void **state)
{
	for (size_t i = 0; i < ISA_COUNT; i++)
		check_isa(&isa_table[i]);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_damaged_libraries),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
