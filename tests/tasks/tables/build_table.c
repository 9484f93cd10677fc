/* Reads an ELF file from stdin, and writes the table that the target builds for it. */
#include <fwalk.h>
#include <stdio.h>
#include <string.h>

static _Alignas(8) char image[4 << 20], memory[64 << 20];

/* With an argument, the table gets a flow map. */
int main(int argc, char **argv)
{
	struct fwalk_arena arena = { .base = memory, .size = sizeof(memory) };
	size_t size = fread(image, 1, sizeof(image), stdin);
	const struct fwalk_table *table;
	struct fwalk_program program;

	(void)argv;
	/* A byte that the builder forgets to set then differs from the host's. */
	memset(memory, 0xa5, sizeof(image));
	if (fwalk_program_from_elf(&program, image, size, &arena) ||
	    fwalk_table_build(&table, &program, FWALK_CODE_AND_CFI, &arena) ||
	    (argc > 1 && fwalk_table_add_flow_map(table, &program, &arena)))
		return 1;
	fwrite(table, 1, fwalk_table_size(table), stdout);
	return 0;
}
