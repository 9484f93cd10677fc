/* <fenv.h>. On both ISAs one register holds the flags and the rounding mode. */
#include <fenv.h>

#include "isa.h"

#define ROUNDING_MASK 7

const fenv_t __fe_default = 0;

static void set_field(int shift, int mask, int value)
{
	unsigned int others = user_fp_control() &
			      ~(unsigned int)(mask << shift);

	user_set_fp_control(others | (unsigned int)((value & mask) << shift));
}

int fetestexcept(int exceptions)
{
	return (int)(user_fp_control() >> USER_FP_FLAGS_SHIFT) & exceptions &
	       FE_ALL_EXCEPT;
}

int fegetexceptflag(fexcept_t *flags, int exceptions)
{
	*flags = fetestexcept(exceptions);
	return 0;
}

int fesetexceptflag(const fexcept_t *flags, int exceptions)
{
	set_field(USER_FP_FLAGS_SHIFT, exceptions & FE_ALL_EXCEPT, *flags);
	return 0;
}

int feclearexcept(int exceptions)
{
	return fesetexceptflag(&(fexcept_t){ 0 }, exceptions);
}

/* No exception traps, so to raise one is to set its flag. */
int feraiseexcept(int exceptions)
{
	return fesetexceptflag(&exceptions, exceptions);
}

int fegetround(void)
{
	return (int)(user_fp_control() >> USER_FP_ROUNDING_SHIFT) &
	       ROUNDING_MASK;
}

int fesetround(int mode)
{
	if (mode != FE_TONEAREST && mode != FE_TOWARDZERO &&
	    mode != FE_UPWARD && mode != FE_DOWNWARD)
		return -1;
	set_field(USER_FP_ROUNDING_SHIFT, ROUNDING_MASK, mode);
	return 0;
}

int fegetenv(fenv_t *environment)
{
	*environment = user_fp_control();
	return 0;
}

int fesetenv(const fenv_t *environment)
{
	user_set_fp_control(*environment);
	return 0;
}

int feholdexcept(fenv_t *environment)
{
	fegetenv(environment);
	return feclearexcept(FE_ALL_EXCEPT);
}

int feupdateenv(const fenv_t *environment)
{
	int raised = fetestexcept(FE_ALL_EXCEPT);

	fesetenv(environment);
	return feraiseexcept(raised);
}
