/* The floating-point environment. newlib has none for s390x. */
#ifndef _FENV_H
#define _FENV_H

/* The exceptions have the same order on both ISAs. */
#define FE_INEXACT 0x01
#define FE_UNDERFLOW 0x02
#define FE_OVERFLOW 0x04
#define FE_DIVBYZERO 0x08
#define FE_INVALID 0x10
#define FE_ALL_EXCEPT 0x1f

#define FE_TONEAREST 0
#define FE_TOWARDZERO 1
#ifdef __s390x__
#define FE_UPWARD 2
#define FE_DOWNWARD 3
#else
#define FE_DOWNWARD 2
#define FE_UPWARD 3
#endif

typedef unsigned int fenv_t;
typedef int fexcept_t;

extern const fenv_t __fe_default;
#define FE_DFL_ENV (&__fe_default)

int feclearexcept(int exceptions);
int feraiseexcept(int exceptions);
int fetestexcept(int exceptions);
int fegetexceptflag(fexcept_t *flags, int exceptions);
int fesetexceptflag(const fexcept_t *flags, int exceptions);
int fegetround(void);
int fesetround(int mode);
int fegetenv(fenv_t *environment);
int fesetenv(const fenv_t *environment);
int feholdexcept(fenv_t *environment);
int feupdateenv(const fenv_t *environment);

#endif
