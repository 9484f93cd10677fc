/* Gives the pc, and then the bias of each file that it was last told of. */
#include <fwalk.h>

const char *fwalk_user_modules(struct fwalk_setup *setup)
{
	uint64_t *biases = setup->state = setup->arena.base;

	biases[0] = 0;
	for (const struct fwalk_file *file = setup->files; file;
	     file = file->next) {
		if (!file->program || *(const char *)file->image.bytes != 0x7f)
			return "a file is not described";
		biases[++biases[0]] = file->bias;
	}
	return NULL;
}

enum fwalk_stop fwalk_user_walk(const struct fwalk_target *target,
				const struct fwalk_regs *regs,
				struct fwalk_chain *chain)
{
	const uint64_t *biases = target->state;

	fwalk_chain_add(chain, regs->pc);
	for (uint64_t i = 1; i <= biases[0]; i++)
		fwalk_chain_add(chain, biases[i]);
	return FWALK_STOP_UNSTATED;
}
