#include "lib/truth/landmarks.h"

#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/base/report.h"

#define BITS 64

static bool in_code(const struct landmarks *landmarks, uint64_t address)
{
	return address >= landmarks->low && address < landmarks->high;
}

static uint64_t bit_of(const struct landmarks *landmarks, uint64_t address)
{
	return (address - landmarks->low) / 2;
}

static void set_bit(const struct landmarks *landmarks, uint64_t *bits,
		    uint64_t address)
{
	uint64_t bit = bit_of(landmarks, address);

	if (in_code(landmarks, address))
		bits[bit / BITS] |= UINT64_C(1) << bit % BITS;
}

static bool has_bit(const struct landmarks *landmarks, const uint64_t *bits,
		    uint64_t address)
{
	uint64_t bit = bit_of(landmarks, address);

	return in_code(landmarks, address) &&
	       (bits[bit / BITS] >> bit % BITS & 1);
}

void landmarks_init(struct landmarks *landmarks, uint64_t low, uint64_t high)
{
	size_t size;

	*landmarks = (struct landmarks){ .low = low, .high = high };
	size = (bit_of(landmarks, high) / BITS + 1) * sizeof(uint64_t);
	landmarks->starts = pool_take_zeroed(size);
	landmarks->ends = pool_take_zeroed(size);
	landmarks->returns = pool_take_zeroed(size);
}

void landmarks_add_function(struct landmarks *landmarks, uint64_t address)
{
	set_bit(landmarks, landmarks->starts, address);
	landmarks->has_functions |= in_code(landmarks, address);
}

void landmarks_add_return(struct landmarks *landmarks, uint64_t address)
{
	set_bit(landmarks, landmarks->returns, address);
}

void landmarks_from_elf(struct landmarks *landmarks, const struct elf *elf)
{
	size_t count, size;
	const struct elf_symbol *symbols = elf_symbols(elf, &count);
	const void *ranges = elf_section_named(elf, ".framewalk.switch", &size);

	landmarks_init(landmarks, elf->code_low, elf->code_high);
	for (size_t i = 0; i < count; i++) {
		if (!elf_is_function(&symbols[i]))
			continue;
		landmarks_add_function(landmarks, symbols[i].st_value);
		if (symbols[i].st_size)
			set_bit(landmarks, landmarks->ends,
				symbols[i].st_value + symbols[i].st_size);
	}

	if (size % sizeof(*landmarks->switches))
		report_fatal(
			REPORT_INPUT,
			".framewalk.switch must hold pairs of 8-byte addresses");
	if (size)
		landmarks->switches = memcpy(pool_take(size), ranges, size);
	landmarks->switch_count = size / sizeof(*landmarks->switches);
}

bool landmarks_is_function(const struct landmarks *landmarks, uint64_t address)
{
	return has_bit(landmarks, landmarks->starts, address);
}

bool landmarks_is_return(const struct landmarks *landmarks, uint64_t address)
{
	return has_bit(landmarks, landmarks->returns, address);
}

bool landmarks_cover(const struct landmarks *landmarks, uint64_t address)
{
	return landmarks->has_functions && in_code(landmarks, address);
}

bool landmarks_is_nameless(const struct landmarks *landmarks, uint64_t address)
{
	if (!landmarks_cover(landmarks, address))
		return in_code(landmarks, address);
	for (; in_code(landmarks, address); address -= 2) {
		if (has_bit(landmarks, landmarks->starts, address))
			return false;
		if (has_bit(landmarks, landmarks->ends, address))
			break;
	}
	return true;
}

bool landmarks_apart(const struct landmarks *landmarks, uint64_t a, uint64_t b)
{
	uint64_t bit = bit_of(landmarks, a < b ? a : b) + 1;
	uint64_t last = bit_of(landmarks, a < b ? b : a);

	if (!in_code(landmarks, a) || !in_code(landmarks, b))
		return false;
	while (bit <= last) {
		uint64_t rest = landmarks->starts[bit / BITS] >> bit % BITS;

		if (rest & 1)
			return true;
		bit = rest ? bit + 1 : round_up(bit + 1, BITS);
	}
	return false;
}

bool landmarks_together(const struct landmarks *landmarks, uint64_t a,
			uint64_t b)
{
	return landmarks_cover(landmarks, a) && landmarks_cover(landmarks, b) &&
	       !landmarks_apart(landmarks, a, b);
}
