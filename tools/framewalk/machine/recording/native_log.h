/* The judge writes a log on the host as it does in the firmware. This reads it back. */
#pragma once

#include "log_reader.h"
#include "program/isa.h"
#include "tools/native/native.h"

/* Gives that ISA's judge memory and a new log, and returns its functions. */
const struct native *native_log_open(const struct isa *isa);

/* The next record, which lasts until the next call. False if there is none. */
bool native_log_next(struct log_record *record);

/* Each sets one field of a record. A NULL text sets none. */
void native_log_put(struct log_record *record, const char *key,
		    const char *text);
void native_log_put_number(struct log_record *record, const char *key,
			   uint64_t number);
