/* Walks this very image from a timer interrupt, wherever it has been loaded. */
#include "board.h"
#include "image.h"

static struct fwalk_cache cache;
static struct fwalk_module module;
static struct fwalk_target target;

/* Once, at boot. */
static enum fwalk_error prepare(void)
{
	/* The image is linked at 0, so its bias is the address that it runs at. */
	module.bias = (uintptr_t)image_start;
	target.modules = &module;
	target.memory.low = (uintptr_t)stack_start;
	target.memory.high = (uintptr_t)stack_end;
	target.memory.window = stack_start;
	target.cache = &cache;
	fwalk_cache_clear(&cache);
	return image_get_table(&module.table);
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
