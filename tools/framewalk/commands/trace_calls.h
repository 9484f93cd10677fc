/* The names of system calls' parameters, as the manual pages have them. */
#pragma once

#include "program/isa.h"

/* They are separated by spaces. NULL for a call that is not known here. */
const char *trace_calls_parameters(const struct isa *isa, const char *call);
