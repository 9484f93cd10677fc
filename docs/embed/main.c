/* Builds a table for this very image, and walks it from a timer interrupt. */
#include <fwalk.h>

#include "board.h"

/* From image.ld. */
extern const char code_start[], code_end[], rodata_start[], rodata_end[];
extern const char eh_frame_start[], eh_frame_end[], stack_start[], stack_end[];

static uint64_t arena_memory[128 * 1024];
static struct fwalk_cache cache;
static struct fwalk_program program;
static struct fwalk_target target;

/* Nothing is translated here: the image is read where it runs. */
static struct fwalk_region region(const char *start, const char *end)
{
	uintptr_t address = (uintptr_t)start;

	return (struct fwalk_region){ address, start,
				      (uintptr_t)end - address };
}

/* Once, at boot. */
static enum fwalk_error prepare(void)
{
	struct fwalk_arena arena = { .base = arena_memory,
				     .size = sizeof(arena_memory) };

	program.code = region(code_start, code_end);
	program.rodata = region(rodata_start, rodata_end);
	program.eh_frame = region(eh_frame_start, eh_frame_end);
	program.entry = (uintptr_t)code_start;

	target.memory.low = (uintptr_t)stack_start;
	target.memory.high = (uintptr_t)stack_end;
	target.memory.window = stack_start;
	target.cache = &cache;
	fwalk_cache_clear(&cache);

	return fwalk_table_build(&target.table, &program, FWALK_CODE_AND_CFI,
				 &arena);
}

static void print_address(uint64_t address)
{
	static char line[] = "0x0000000000000000\n";

	for (int i = 17; i >= 2; i--, address /= 16)
		line[i] = "0123456789abcdef"[address % 16];
	board_print(line);
}

void on_interrupt(const struct fwalk_regs *regs)
{
	uint64_t entries[32];
	struct fwalk_chain chain = { .entry = entries, .capacity = 32 };
	enum fwalk_stop stop = fwalk_exact(&target, regs, &chain);

	for (size_t i = 0; i < chain.count; i++)
		print_address(chain.entry[i]);
	board_print(fwalk_stop_name(stop));
	board_print("\n");
	board_power_off();
}

/* Something to be interrupted in. */
static __attribute__((noinline)) void descend(int depth)
{
	if (depth > 0)
		descend(depth - 1);
	else
		board_wait();
	board_print("not reached\n");
}

int main(void)
{
	enum fwalk_error error = prepare();

	if (error) {
		board_print(fwalk_error_text(error));
		board_print("\n");
		board_power_off();
	}
	board_start_timer();
	descend(2);
	board_power_off();
}
