/* The log's records about modules, and finding a task's libraries before it runs. */
#pragma once

#include "session/session.h"

bool modules_is_record(const struct log_record *record);
void modules_take(struct run *run, const struct log_record *record);

/*
 * Every library that the run's tasks load, each file once. Only running a task
 * shows what it opens, so this runs them at full speed, unless all are static.
 */
module_list modules_find_libraries(const struct run *run);
