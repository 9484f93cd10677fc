#ifndef _MACHINE_TIME_H
#define _MACHINE_TIME_H

/* clock() counts microseconds, as POSIX asks. */
#define _CLOCKS_PER_SEC_ 1000000

#endif
