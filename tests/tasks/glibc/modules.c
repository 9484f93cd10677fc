/*
 * A dynamic Linux program that walks itself through its libraries, from the stored
 * tables NAME.table in the current directory. It prints each entry as a module and
 * an address in it, and then the stop reason: without a cache, then twice with one.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fwalk.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_MODULES 8
#define MAX_TABLE (1 << 20)
#define MAX_ENTRIES 32
#define STACK_WINDOW (64 << 10)

void library_call(void (*then)(const struct fwalk_regs *regs));

static struct fwalk_target target;

static void add_module(const char *name, const struct dl_phdr_info *info,
		       const Elf64_Phdr *segment)
{
	static _Alignas(8) char tables[MAX_MODULES][MAX_TABLE];
	static struct fwalk_module modules[MAX_MODULES];
	static size_t count;
	struct fwalk_region code = {
		segment->p_vaddr, (void *)(info->dlpi_addr + segment->p_vaddr),
		segment->p_filesz
	};
	struct fwalk_module *module = &modules[count];
	char path[64];
	FILE *file;

	snprintf(path, sizeof(path), "%s.table", name);
	file = fopen(path, "rb");
	if (!file)
		return;
	if (fwalk_table_load(&module->table, tables[count],
			     fread(tables[count], 1, MAX_TABLE, file), &code))
		abort();
	fclose(file);
	module->bias = info->dlpi_addr;
	module->next = target.modules;
	target.modules = module;
	count++;
}

static int see_module(struct dl_phdr_info *info, size_t size, void *unused)
{
	(void)size;
	(void)unused;
	for (int i = 0; i < info->dlpi_phnum; i++)
		if (info->dlpi_phdr[i].p_type == PT_LOAD &&
		    info->dlpi_phdr[i].p_flags & PF_X)
			add_module(*info->dlpi_name ?
					   basename(info->dlpi_name) :
					   "program",
				   info, &info->dlpi_phdr[i]);
	return 0;
}

static void print_walk(const struct fwalk_regs *regs)
{
	uint64_t entries[MAX_ENTRIES];
	struct fwalk_chain chain = { entries, MAX_ENTRIES, 0 };
	enum fwalk_stop stop = fwalk_exact(&target, regs, &chain);
	Dl_info info;

	for (size_t i = 0; i < chain.count && dladdr((void *)entries[i], &info);
	     i++)
		printf("%s+%#lx ", basename(info.dli_fname),
		       entries[i] - (uintptr_t)info.dli_fbase);
	puts(fwalk_stop_name(stop));
}

static void walk(const struct fwalk_regs *regs)
{
	static struct fwalk_cache cache;

	print_walk(regs);
	fwalk_cache_clear(&cache);
	target.cache = &cache;
	print_walk(regs);
	print_walk(regs);
	exit(0);
}

static int compare(const void *a, const void *b)
{
	library_call(walk);
	return a != b;
}

int main(int argc, char **argv)
{
	int pair[2] = { argc, 0 };

	target.memory.high = (uintptr_t)argv;
	target.memory.low = target.memory.high - STACK_WINDOW;
	target.memory.window = (const void *)target.memory.low;
	dl_iterate_phdr(see_module, NULL);
	qsort(pair, 2, sizeof(*pair), compare);
	return 1;
}
