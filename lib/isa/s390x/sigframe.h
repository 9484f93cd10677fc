/* Where Linux's signal frame holds the interrupted registers. */
#ifndef SIGFRAME_H
#define SIGFRAME_H

#define SIGFRAME_REG(n) (352 + 8 * (n))
#define SIGFRAME_PC SIGFRAME_REG(-1)
#define SIGFRAME_FPR(n) (552 + 8 * (n))

#endif
