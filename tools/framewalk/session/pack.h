/* A run's tasks, as the bundle that the firmware gets. */
#pragma once

#include "session/session.h"

/* One for each task. The first has no input yet, and no answers. */
struct bundle *pack_tasks(const struct run *run);

void pack_free(struct bundle *tasks);
