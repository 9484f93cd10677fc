/* Where Linux's signal frame holds the interrupted registers. */
#ifndef SIGFRAME_H
#define SIGFRAME_H

#define SIGFRAME_REG(n) (304 + 8 * (n))
#define SIGFRAME_PC SIGFRAME_REG(0)
#define SIGFRAME_FPR(n) (560 + 8 * (n))

#endif
