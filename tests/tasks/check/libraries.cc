/* Runs lazy binding, an exception and libgcc's backtrace, and s390x's faulty leaves. */
#include <netinet/ether.h>
#include <stdexcept>
#include <unwind.h>

static _Unwind_Reason_Code count(_Unwind_Context *, void *frames)
{
	++*static_cast<int *>(frames);
	return _URC_NO_REASON;
}

int main()
{
	int frames = 0;

	ether_aton("1:2:3:4:5:6");
#ifdef __s390x__
	asm volatile("brasl %%r14, _mcount@plt; brasl %%r0, __fentry__@plt"
		     :
		     :
		     : "r0", "r1", "r14", "cc", "memory");
#endif
	try {
		throw std::runtime_error("caught");
	} catch (const std::exception &) {
		_Unwind_Backtrace(count, &frames);
	}
	return frames == 0;
}
