// Gives the chain of `frame`, by way of constructors, virtual calls, templates and the heap.
#include <algorithm>
#include <array>
#include <cstdlib>

#include <fwalk.h>

struct Walker {
	virtual ~Walker() = default;
	virtual fwalk_stop walk(const fwalk_target *, const fwalk_regs *,
				fwalk_chain *) const = 0;
};

template <size_t room> struct Copying : Walker {
	fwalk_stop walk(const fwalk_target *target, const fwalk_regs *regs,
			fwalk_chain *chain) const override
	{
		auto *entries = new std::array<uint64_t, room>;
		fwalk_chain own = { entries->data(), chain->capacity, 0 };
		fwalk_stop stop = fwalk_frame(target, regs, &own);
		auto *first = static_cast<uint64_t *>(calloc(1, 8));

		*first += own.entry[0];
		first = static_cast<uint64_t *>(realloc(first, 1000));
		std::copy_n(own.entry, own.count, chain->entry);
		chain->entry[0] = *first;
		chain->count = malloc(SIZE_MAX / 2) ? 0 : own.count;
		free(first);
		delete entries;
		return stop;
	}
};

// Unless freed blocks are used again, a few dozen walks use up the heap.
static struct Holder {
	const Walker *walker = new Copying<100000>;
	~Holder()
	{
		delete walker;
	}
} holder;

fwalk_stop fwalk_user_walk(const fwalk_target *target, const fwalk_regs *regs,
			   fwalk_chain *chain)
{
	return holder.walker->walk(target, regs, chain);
}
