/* Which of Debian's packages has a program that we run. */
#ifndef PACKAGE_H
#define PACKAGE_H

/* "it is not installed", and what to install if we know the program. */
const char *package_missing(const char *program);

#endif
