/* Linux's error numbers. A system call returns one of them negated. */
#ifndef ERRORS_H
#define ERRORS_H

#define EPERM 1
#define ESRCH 3
#define EINTR 4
#define EBADF 9
#define EAGAIN 11
#define ENOMEM 12
#define EFAULT 14
#define EEXIST 17
#define ENODEV 19
#define EINVAL 22
#define ENOSYS 38
#define ETIMEDOUT 110

#endif
