/* Runs lazy binding, an exception and libgcc's backtrace. */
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

	try {
		throw std::runtime_error("caught");
	} catch (const std::exception &) {
		_Unwind_Backtrace(count, &frames);
	}
	return frames == 0;
}
