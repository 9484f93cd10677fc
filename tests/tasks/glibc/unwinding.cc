// A C++ program for glibc that throws, jumps and switches stacks.
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <stdexcept>
#include <sys/mman.h>
#include <ucontext.h>
#include <unwind.h>

static std::jmp_buf back;
static ucontext_t home, away;

struct noisy {
	~noisy()
	{
		std::puts("destroyed");
	}
};

[[gnu::noinline]] static void fail(int depth)
{
	noisy local;

	if (!depth)
		throw std::runtime_error("thrown");
	fail(depth - 1);
}

[[gnu::noinline]] static void rethrow()
{
	try {
		fail(1);
	} catch (...) {
		throw;
	}
}

[[gnu::noinline]] static void jump()
{
	std::longjmp(back, 1);
}

static void coroutine()
{
	std::puts("away");
	swapcontext(&away, &home);
	std::puts("away again");
}

// libgcc must get from a handler, through the trampoline, to the outermost frame.
static void count_frames(int)
{
	int frames = 0;

	_Unwind_Backtrace(
		[](_Unwind_Context *, void *count) {
			return ++*static_cast<int *>(count) < 50 ?
				       _URC_NO_REASON :
				       _URC_END_OF_STACK;
		},
		&frames);
	std::printf("%d frames\n", frames);
}

int main()
{
	const size_t size = 1 << 16;

	try {
		rethrow();
	} catch (const std::exception &error) {
		std::puts(error.what());
	}
	if (!setjmp(back))
		jump();

	getcontext(&away);
	away.uc_stack.ss_size = size;
	away.uc_stack.ss_sp = mmap(nullptr, size, PROT_READ | PROT_WRITE,
				   MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1,
				   0);
	away.uc_link = &home;
	makecontext(&away, coroutine, 0);
	swapcontext(&home, &away);
	swapcontext(&home, &away);

	std::signal(SIGUSR1, count_frames);
	std::raise(SIGUSR1);
}
