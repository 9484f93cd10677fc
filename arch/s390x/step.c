/* s390x's atomic operations are single instructions, so none needs help. */
#include "arch/step.h"

void step_scan(struct step_aid *aid, const uint8_t *code, uint64_t size,
	       uint64_t address)
{
	(void)aid;
	(void)code;
	(void)size;
	(void)address;
}

const struct step_sequence *step_find_sequence(const struct step_aid *aid,
					       uint64_t pc)
{
	(void)aid;
	(void)pc;
	return NULL;
}

enum step_advice step_assist(const struct step_aid *aid,
			     struct context *context,
			     const struct mmu_space *space)
{
	(void)aid;
	(void)context;
	(void)space;
	return STEP_FREE;
}
