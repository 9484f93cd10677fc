/* Rows that several commands' tables of options include: see base/options.h. */
#pragma once

#include "base/options.h"

/* They fill a struct common_options. */
extern const struct option_spec arch_group[];
extern const struct option_spec output_group[]; /* --json, -v and --help */

/* A struct compile_options. */
extern const struct option_spec compile_group[], sysroot_group[];

/* A struct machine_options. The last includes --qemu, but not --timeout. */
extern const struct option_spec timeout_group[], qemu_group[], machine_group[];

/* A struct session_options. The last is all that such a command must have. */
extern const struct option_spec walkers_group[], one_walker_group[];
extern const struct option_spec stepper_group[], task_group[], session_group[];

/* A text. */
extern const struct option_spec seed_group[], budget_group[];
