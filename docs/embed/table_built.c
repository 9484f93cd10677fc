/* Builds this image's table at boot. That needs no host tool, but much memory. */
#include "image.h"

static uint64_t arena_memory[128 * 1024];
static struct fwalk_program program;

enum fwalk_error image_get_table(const struct fwalk_table **table)
{
	struct fwalk_arena arena = { .base = arena_memory,
				     .size = sizeof(arena_memory) };

	program.code = image_region(image_start, code_end);
	program.rodata = image_region(rodata_start, rodata_end);
	program.eh_frame = image_region(eh_frame_start, eh_frame_end);
	program.entry = program.code.address;
	return fwalk_table_build(table, &program, FWALK_CODE_AND_CFI, &arena);
}
