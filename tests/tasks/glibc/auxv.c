/* Checks the auxiliary vector against what the program knows of itself. */
#include <elf.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/random.h>

extern const Elf64_Ehdr __ehdr_start;
extern char _start[];

static void print_bytes(const char *name, const unsigned char *bytes)
{
	printf("%s ", name);
	for (int i = 0; i < 16; i++)
		printf("%02x", bytes[i]);
	printf("\n");
}

int main(void)
{
	const Elf64_Ehdr *header = &__ehdr_start;
	unsigned char drawn[16];

	printf("headers %d\n",
	       getauxval(AT_PHDR) == (unsigned long)header + header->e_phoff &&
		       getauxval(AT_PHNUM) == header->e_phnum &&
		       getauxval(AT_PHENT) == header->e_phentsize);
	printf("entry %d\n", getauxval(AT_ENTRY) == (unsigned long)_start);
	printf("page %lu\n", getauxval(AT_PAGESZ));
	printf("name %s\n", (const char *)getauxval(AT_EXECFN));
	printf("hwcap %lu\n", getauxval(AT_HWCAP));
	print_bytes("random", (const unsigned char *)getauxval(AT_RANDOM));
	if (getrandom(drawn, sizeof(drawn), 0) != sizeof(drawn))
		return 1;
	print_bytes("drawn", drawn);
	return 0;
}
