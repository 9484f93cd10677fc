/*
 * Faulty hardware for the bring-up checks. Each fault sits between the checks and
 * the machine, and changes what the machine does: no check knows of it.
 */
#ifndef FAULTS_H
#define FAULTS_H

#include "arch/context.h"

#define WRAP(name) extern __typeof__(name) __real_##name, __wrap_##name

/* Whether the boot argument fault= names this one. */
bool fault(const char *name);

/* The same, and this is not the boot CPU. */
bool fault_on_other_cpu(const char *name);

/* Whether this arming of a source is lost: the third after each print is. */
bool fault_loses(void);

/* From ISA/faults.c: each ISA's faults in running user code. */
void fault_before_entry(struct context *context);
void fault_after_interrupt(void);
void fault_after_exception(struct context *context);

/* Loads registers with other values, as a careless interrupt handler would. */
void fault_clobber(const uint8_t *load);

#endif
