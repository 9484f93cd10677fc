/* Where Linux's signal frames hold the interrupted pc, and from there each register. */
#ifndef SIGFRAME_H
#define SIGFRAME_H

#define SIGFRAME_PC(is_plain) ((is_plain) ? 184 : 344)
#define SIGFRAME_REG(n) (8 + 8 * (n))

#endif
