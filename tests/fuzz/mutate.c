/*
 * Damages a task's ELF file in seeded ways, builds every table from it, and walks
 * and rewinds from random registers over a random stack. The sanitizers judge.
 *
 *	mutate FILE ROUNDS [SEED]
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fwalk.h"
#include "isa.h"
#include "memory.h"

#define ARENA_SIZE (16u << 20)
#define MAX_FILE_SIZE (16u << 20)
#define STACK 0x7000000u
#define STACK_WORDS 512
#define CAPACITY 32
#define WALKS 200

struct counts {
	unsigned long refused;
	unsigned long built;
	unsigned long frames;
};

static uint64_t seed;

/* SplitMix64, reduced to [0, limit). */
static uint64_t draw(uint64_t limit)
{
	uint64_t z = seed += 0x9e3779b97f4a7c15;

	z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
	z = (z ^ z >> 27) * 0x94d049bb133111eb;
	return (z ^ z >> 31) % limit;
}

static void *allocate(size_t size)
{
	void *memory = malloc(size);

	if (!memory)
		abort();
	return memory;
}

static void damage(uint8_t *bytes, size_t size, uint64_t times)
{
	static const uint8_t edges[] = { 0, 0x7f, 0x80, 0xff };

	while (size && times--)
		bytes[draw(size)] = draw(2) ? (uint8_t)draw(256) :
					      edges[draw(4)];
}

/* Aims at one part of the file, so that the deeper parsers get their share. */
static void damage_image(uint8_t *image, size_t size, struct fwalk_arena arena)
{
	struct fwalk_program whole;
	struct fwalk_region parts[] = { { 0, image, 64 },
					{ 0, image + size - 2048, 2048 },
					{ 0 },
					{ 0 },
					{ 0 },
					{ 0 } };
	const struct fwalk_region *part = &parts[draw(6)];

	if (fwalk_program_from_elf(&whole, image, size, &arena))
		abort();
	parts[2] = parts[3] = whole.eh_frame;
	parts[4] = whole.code;
	parts[5] = whole.rodata;
	damage((uint8_t *)part->bytes, part->size,
	       1 + draw(1 + part->size / 16));
}

/* A word that is as likely to pass a walker's checks as to fail them. */
static uint64_t plausible(const struct fwalk_region *code)
{
	if (draw(8) == 0)
		return draw(UINT64_MAX);
	if (draw(2))
		return code->address + 2 * draw(code->size / 2 + 2);
	return STACK + 8 * draw(STACK_WORDS + 2);
}

static unsigned long sample_once(const struct fwalk_sampler *sampler,
				 const struct fwalk_region *code)
{
	struct fwalk_target uncached = *sampler->target;
	uint64_t entries[CAPACITY], again[CAPACITY];
	struct fwalk_sample sample = { .chain = { entries, draw(CAPACITY + 1),
						  0 } };
	struct fwalk_chain chain = { again, sample.chain.capacity, 0 };
	struct fwalk_regs regs = { .pc = plausible(code) };
	struct fwalk_latch latch = { regs.pc - 2 * draw(16), true,
				     (uint32_t)draw(FWALK_MAX_SKID + 8) };

	for (int reg = 0; reg < FWALK_REGISTERS; reg++)
		regs.reg[reg] = plausible(code);
	fwalk_skid_corrected(sampler, &latch, &regs, &sample);
	fwalk_skid_interrupt(sampler, &latch, &regs, &sample);

	/* The cache may save time, and change nothing else. */
	uncached.cache = NULL;
	if (fwalk_exact(&uncached, &regs, &chain) != sample.stop ||
	    chain.count != sample.chain.count ||
	    memcmp(again, entries, chain.count * sizeof(*again)) != 0) {
		fputs("the cache changed a walk\n", stderr);
		abort();
	}
	return chain.count;
}

static bool exercise(const uint8_t *image, size_t size,
		     struct fwalk_arena arena, struct counts *counts)
{
	static struct fwalk_cache cache;
	static uint64_t stack[STACK_WORDS];
	struct fwalk_target target = {
		.memory = { .low = STACK,
			    .high = STACK + sizeof(stack),
			    .window = stack },
		.cache = &cache,
	};
	struct fwalk_sampler sampler = { .walk = fwalk_exact,
					 .target = &target };
	enum fwalk_evidence evidence = draw(3) ? FWALK_CODE_AND_CFI :
						 FWALK_CFI_ALONE;
	struct fwalk_program program;

	if (fwalk_program_from_elf(&program, image, size, &arena) ||
	    fwalk_table_build(&target.table, &program, evidence, &arena) ||
	    fwalk_flow_map_build(&sampler.map, &program, &arena))
		return false;
	fwalk_cache_clear(&cache);
	for (int i = 0; i < STACK_WORDS; i++)
		stack[i] = memory_native(plausible(&program.code));
	sampler.scratch = allocate(fwalk_skid_scratch_size(CAPACITY));
	for (int i = 0; i < WALKS; i++)
		counts->frames += sample_once(&sampler, &program.code);
	free(sampler.scratch);
	return true;
}

static void run_round(const uint8_t *original, size_t size,
		      struct counts *counts)
{
	struct fwalk_arena arena = { allocate(ARENA_SIZE), ARENA_SIZE, 0, 0 };
	uint8_t *image = memcpy(allocate(size), original, size);

	damage_image(image, size, arena);
	if (draw(8) == 0) { /* and run out of room at some point */
		free(arena.base);
		arena.size = 1 + draw(size);
		arena.base = allocate(arena.size);
	}
	if (exercise(image, size, arena, counts))
		counts->built++;
	else
		counts->refused++;
	free(image);
	free(arena.base);
}

int main(int argc, char **argv)
{
	static uint8_t original[MAX_FILE_SIZE];
	FILE *file = argc > 2 ? fopen(argv[1], "rb") : NULL;
	struct counts counts = { 0 };
	size_t size;

	if (!file) {
		fputs("usage: mutate FILE ROUNDS [SEED]\n", stderr);
		return 2;
	}
	size = fread(original, 1, sizeof(original), file);
	fclose(file);
	seed = argc > 3 ? strtoull(argv[3], NULL, 0) : 0;
	for (long rounds = strtol(argv[2], NULL, 0); size > 2048 && rounds > 0;
	     rounds--)
		run_round(original, size, &counts);
	printf("%lu built, %lu refused, %lu frames\n", counts.built,
	       counts.refused, counts.frames);
	return 0;
}
