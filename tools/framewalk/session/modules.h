/* The log's records about modules. */
#pragma once

#include "session/session.h"

bool modules_is_record(const struct log_record *record);
void modules_take(struct run *run, const struct log_record *record);
