/*
 * Asking the host for a folder's list, a file's bytes or a library's table. The
 * bundle may hold the answer, as an image's does. Otherwise the host command, if
 * it is there, writes the answer straight into RAM.
 */
#ifndef HOST_H
#define HOST_H

#include "lib/log/bundle.h"

/* The boot argument `ask`: 0 if no host answers. host.c says what it counts. */
extern uint64_t host_filler;

/* Takes the answers of the bundle. */
void host_init(struct bundle_part answers);

/*
 * `what` is BUNDLE_ASK_LIST, BUNDLE_ASK_READ or a table's name. The bytes stay, and
 * are 8-byte aligned. It may write to the log, and takes memory from the pool.
 */
struct bundle_answer host_ask(const char *what, const char *path);

#endif
