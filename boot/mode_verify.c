#include "boot/modes.h"
#include "lib/verify/verify.h"

static const char *only;

BOOT_KEY(only_key, .key = "only", .text = &only);

static void verify(struct task *task, const struct options *options)
{
	struct judge_config config = {
		.examples = options->examples,
		.log_steps = options->log_steps,
		.only = only,
	};

	config.walker_count = modes_walkers(options, &config.walkers);
	verify_run(task, &config, options->max_stack);
}

BOOT_MODE(mode, .name = "verify", .run = verify, .always_steps = true);
