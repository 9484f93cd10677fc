/* Reading the file of --baseline. */
#pragma once

#include "base/emit.h"

/* The runs that `command --json` printed there. Fails if it is no such file. */
const json_t *saved_runs(const char *path, const char *command);
