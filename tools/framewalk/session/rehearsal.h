/*
 * Only running a task shows which files it opens. A rehearsal runs the tasks under
 * QEMU at full speed, for whoever must know that before the real run.
 */
#pragma once

#include "session/session.h"

/* All the answers that a job will want, for a machine that cannot ask. The caller frees them. */
struct buffer rehearsal_answers(const struct run *run,
				const struct bundle *tasks);

/* Every library that the tasks load, each file once. Static ones are not run. */
module_list rehearsal_libraries(const struct run *run);
