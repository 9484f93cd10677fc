/* Why a run failed, and the records that say what went wrong. */
#pragma once

#include "session/session.h"

/* A run keeps its first failure. */
void failures_note(struct run *run, enum status status, const char *failure);

/* The records of these names. */
void failures_take_fault(struct run *run, const struct log_record *record);
void failures_take_error(struct run *run, const struct log_record *record);
void failures_take_lost(struct run *run, const struct log_record *record);
