/* What context_take_fault() must learn of the machine before a task runs. */
#ifndef FAULT_H
#define FAULT_H

/* Only with a vector unit. It changes v0 and the FPC. */
void fault_probe_vector_exception(void);

#endif
