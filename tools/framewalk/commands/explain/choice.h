/* Which steps were asked for, and whether the run had them. */
#ifndef CHOICE_H
#define CHOICE_H

#include "session/session.h"

/* Fails unless the options choose a step or a range, in just one way. */
void choice_check(const struct options *options);

void choice_boot_arguments(struct run *run);

/* NULL if the log has those steps. */
const char *choice_problem(const struct run *run);

#endif
