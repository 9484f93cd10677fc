/*
 * Finds what has changed in a task's memory between two recorded steps, however
 * far apart they are.
 *
 * All pages start write-protected. The first write to one *opens* it: we keep a
 * copy, and let the task write. Only open pages can differ from their copies, and
 * one that stays the same for a while is protected again. If just one instruction
 * has run, and the decoder knows what it stores, only those bytes are compared.
 */
#ifndef RECORDER_WRITES_H
#define RECORDER_WRITES_H

#include "lib/recorder/mappings.h"

struct writes;

/* Records what loading has written. Call it before the task runs. */
struct writes *writes_open(struct mappings *mappings);

/* Records the changes up to the task's present step. */
void writes_record(struct writes *writes);

#endif
