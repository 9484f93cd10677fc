/* The unwind tables that the host builds for a run, so that the firmware need not. */
#pragma once

#include "session/session.h"

/* The task's tables, as a part of the bundle. The caller frees the bytes. */
struct bundle_part tables_pack(const struct run *run, const struct run *task);
