#include "lib/verify/landmarks.h"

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

void landmarks_init(struct landmarks *landmarks, uint64_t low, uint64_t high)
{
	*landmarks = (struct landmarks){ .low = low, .high = high };
	landmarks->starts = pool_take_zeroed(
		(bit_of(landmarks, high) / BITS + 1) * sizeof(uint64_t));
}

void landmarks_add_function(struct landmarks *landmarks, uint64_t address)
{
	uint64_t bit = bit_of(landmarks, address);

	if (!in_code(landmarks, address))
		return;
	landmarks->starts[bit / BITS] |= UINT64_C(1) << bit % BITS;
	landmarks->has_functions = true;
}

void landmarks_from_elf(struct landmarks *landmarks, const struct elf *elf)
{
	size_t count, size;
	const struct elf_symbol *symbols = elf_symbols(elf, &count);
	const void *ranges = elf_section_named(elf, ".framewalk.switch", &size);

	landmarks_init(landmarks, elf->code_low, elf->code_high);
	for (size_t i = 0; i < count; i++) {
		int type = symbols[i].st_info & 15;
		int binding = symbols[i].st_info >> 4;

		/* Assembly often gives its functions no type. */
		if (type == STT_FUNC ||
		    (type == STT_NOTYPE && binding != STB_LOCAL))
			landmarks_add_function(landmarks, symbols[i].st_value);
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
	uint64_t bit = bit_of(landmarks, address);

	return in_code(landmarks, address) &&
	       (landmarks->starts[bit / BITS] >> bit % BITS & 1);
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
