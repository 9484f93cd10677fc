/* The unwind tables that the host builds for a run, so that the firmware need not. */
#pragma once

#include "program/table.h"
#include "session/session.h"

bool tables_come_from_host(const struct run *run);

/* The names of those that each module needs: walkers', and BUNDLE_SKID_TABLE. */
struct words tables_wanted(const struct run *run);
struct table_kind tables_kind(const char *name);

/* The task's tables, as a part of the bundle. The caller frees the bytes. */
struct bundle_part tables_pack(const struct run *run, const struct run *task);
