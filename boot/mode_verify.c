#include "boot/modes.h"
#include "lib/base/bytes.h"
#include "lib/intask/intask.h"
#include "lib/recorder/recorder.h"
#include "lib/verify/verify.h"

static const char *only, *only_code;
static uint64_t visits, against, log_from, registers;

BOOT_KEY(only_key, .key = "only", .text = &only);
BOOT_KEY(only_code_key, .key = "only-code", .text = &only_code);
BOOT_KEY(functions_key, .key = "functions", .text = &intask_functions);
BOOT_KEY(events_key, "events", .number = &recorder_level, RECORDER_OFF,
	 RECORDER_WALKS);
BOOT_KEY(visits_key, "visits", .number = &visits, 1, UINT32_MAX);
BOOT_KEY(registers_key, "registers", .number = &registers, 0, 1);
BOOT_KEY(against_key, "against", .number = &against, 0, UINT16_MAX);
BOOT_KEY(log_from_key, "log-from", .number = &log_from, 0, UINT64_MAX);

static void verify(struct task *task, const struct options *options)
{
	static uint64_t code[3 * LOG_MAX_RANGES];
	struct judge_config config = {
		.examples = options->examples,
		.log_steps = options->log_steps,
		.visits = visits,
		.period = options->period,
		.log_from = log_from,
		.against = (uint32_t)against,
		.only = only,
		.only_code = code,
		.only_code_count = modes_numbers("only-code", only_code, code,
						 COUNT_OF(code)) /
				   3,
	};

	config.walker_count = modes_walkers(options, &config.walkers);
	verify_run(task, &config, options->max_stack, registers);
}

BOOT_MODE(mode, .name = "verify", .run = verify, .always_steps = true);
