#include "drivers/trial.h"

#include "arch/mmu.h"
#include "lib/base/bytes.h"
#include "lib/base/pool.h"

#define TRIAL_ADDRESS MMU_PAGE

void trial_prepare(void)
{
	static struct mmu_space space;

	if (!space.root) {
		void *page = pool_take_aligned(MMU_PAGE, MMU_PAGE);

		memcpy(page, context_trial,
		       (uintptr_t)context_trial_end - (uintptr_t)context_trial);
		mmu_create(&space);
		mmu_map(&space, TRIAL_ADDRESS, page, MMU_READ | MMU_EXECUTE);
	}
	mmu_activate(&space);
}

void trial_start(struct context *context, uint64_t laps)
{
	context_init(context, TRIAL_ADDRESS, 0);
	context->regs.reg[CPU_ARGUMENT] = laps;
}

int trial_run(uint64_t laps)
{
	struct context context;

	trial_start(&context, laps);
	return context_run(&context);
}

uint64_t trial_progress(const struct context *context, uint64_t laps)
{
	uint64_t begun = laps - context->regs.reg[CPU_ARGUMENT];

	return begun * TRIAL_LAP - (context->regs.pc != TRIAL_ADDRESS);
}

unsigned int trial_log2(uint64_t value)
{
	unsigned int exponent = 0;

	for (value += value / 2; value > 1; value /= 2)
		exponent++;
	return exponent;
}
