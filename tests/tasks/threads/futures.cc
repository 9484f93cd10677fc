// Exceptions that are thrown in several threads at once, and caught in another.
#include <cstdio>
#include <future>
#include <stdexcept>
#include <thread>
#include <vector>

static std::atomic<int> destroyed;

struct Counted {
	~Counted()
	{
		destroyed++;
	}
};

static __attribute__((noinline)) int descend(int depth)
{
	Counted local;

	if (!depth)
		throw std::runtime_error("the bottom");
	std::this_thread::yield();
	return descend(depth - 1) + 1;
}

static int work(int depth)
{
	thread_local Counted own;

	return depth ? descend(depth) : 42;
}

int main()
{
	std::vector<std::future<int>> results;

	for (int depth = 0; depth < 3; depth++)
		results.push_back(std::async(std::launch::async, work, depth));
	for (auto &result : results) {
		try {
			std::printf("got %d\n", result.get());
		} catch (const std::exception &error) {
			std::printf("caught %s\n", error.what());
		}
	}
	std::printf("destroyed %d\n", destroyed.load());
	return 5;
}
