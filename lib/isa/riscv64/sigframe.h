/* Where Linux's signal frame holds the interrupted pc, and from there each register. */
#ifndef SIGFRAME_H
#define SIGFRAME_H

#define SIGFRAME_PC(is_plain) 304
#define SIGFRAME_REG(n) (8 * (n))

#endif
