/* What libfwalk's walkers are measured against. Both walk their own task. */
#ifndef RIVALS_H
#define RIVALS_H

#include "fwalk.h"

/* The bare frame-pointer loop: it checks the bounds of the stack and chain. */
fwalk_walker rivals_floor;

/* _Unwind_Backtrace(). Its caller's caller must be where `regs` were taken. */
fwalk_walker rivals_libgcc;

#endif
