/* The modes, and how each takes its settings from the boot arguments. */
#ifndef MODES_H
#define MODES_H

#include "boot/options.h"
#include "lib/task/task.h"

struct mode {
	const char *name;
	void (*run)(struct task *task, const struct options *options);
	bool always_steps;
	bool prefer_pmu;
};

/* NULL if there is none of that name. */
const struct mode *modes_find(const char *name);

#endif
