#include "boot/modes.h"
#include "lib/bringup/bringup.h"

#define MAX_PATIENCE (UINT64_C(1) << 40)

static struct bringup_config config;

BOOT_KEY(filter_key, "filter", .text = &config.filter);
BOOT_KEY(skip_key, "skip", .text = &config.skip);
BOOT_KEY(require_key, "require", .text = &config.require);
BOOT_KEY(raw_event_key, "raw-event", .number = &config.raw_event, 1,
	 UINT64_MAX);
BOOT_KEY(list_key, "list", .number = &config.list, 0, 1);
BOOT_KEY(quick_key, "quick", .number = &config.quick, 0, 1);
BOOT_KEY(strict_key, "strict", .number = &config.strict, 0, 1);
BOOT_KEY(cpus_key, "cpus", .number = &config.cpus, 1, BRINGUP_MAX_CPUS);
BOOT_KEY(patience_key, "patience", .number = &config.patience, 1000,
	 MAX_PATIENCE);

static bool bringup(const struct platform *platform,
		    const struct options *options)
{
	(void)options;
	return bringup_run(platform, &config);
}

BOOT_MODE(mode, .name = "bringup", .run_bare = bringup);
