// An exception from libstdc++, and one of our own, through frames with destructors.
#include <cstdio>
#include <stdexcept>
#include <vector>

struct Noisy {
	int depth;
	~Noisy()
	{
		std::printf("left %d\n", depth);
	}
};

static __attribute__((noinline)) int descend(int depth, bool own)
{
	Noisy noisy{ depth };

	if (depth)
		return descend(depth - 1, own) + 1;
	if (own)
		throw std::runtime_error("ours");
	return std::vector<int>(2).at(5);
}

int main()
{
	for (bool own : { false, true }) {
		try {
			descend(2, own);
		} catch (const std::exception &error) {
			std::printf("caught %.6s\n", error.what());
		}
	}
	return 5;
}
