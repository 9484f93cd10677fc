#include "lib/truth/landmarks.h"

#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/base/report.h"

#define BITS 64

static bool in_code(const struct landmarks *landmarks, uint64_t address)
{
	return address >= landmarks->low && address < landmarks->high;
}

/* The module that holds the address; or else the last, which knows nothing of it. */
static const struct landmarks *module_at(const struct landmarks *landmarks,
					 uint64_t address)
{
	while (landmarks->next && !in_code(landmarks, address))
		landmarks = landmarks->next;
	return landmarks;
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
	landmarks->called = pool_take_zeroed(size);
	landmarks->returns = pool_take_zeroed(size);
}

void landmarks_add_function(struct landmarks *landmarks, uint64_t address)
{
	set_bit(landmarks, landmarks->starts, address);
	landmarks->has_functions |= in_code(landmarks, address);
}

void landmarks_add_call(struct landmarks *landmarks, uint64_t target,
			uint64_t back)
{
	const struct landmarks *callee = module_at(landmarks, target);
	const struct landmarks *caller = module_at(landmarks, back);

	if (!has_bit(callee, callee->starts, target) &&
	    !has_bit(callee, callee->called, target) &&
	    landmarks_is_nameless(callee, target))
		set_bit(callee, callee->called, target);
	set_bit(caller, caller->returns, back);
}

static void read_switches(struct landmarks *landmarks,
			  const struct module *module)
{
	const struct elf *elf = &module->elf;
	struct elf_section marks = elf_section_named(elf, ".framewalk.switch");
	uint64_t *words = pool_take(marks.sh_size);

	if (marks.sh_size % sizeof(*landmarks->switches))
		report_fatal(
			REPORT_INPUT,
			".framewalk.switch must hold pairs of 8-byte addresses");
	for (size_t i = 0; i < marks.sh_size / 8; i++)
		words[i] =
			elf_word(elf, marks.sh_offset + 8 * i) + module->bias;
	landmarks->switches = (void *)words;
	landmarks->switch_count = marks.sh_size / sizeof(*landmarks->switches);
}

static struct landmarks *read_module(const struct module *module)
{
	struct landmarks *landmarks = pool_take(sizeof(*landmarks));
	struct elf_symbol symbol;

	landmarks_init(landmarks, module->code_low, module->code_high);
	for (size_t i = 0; elf_symbol(&module->elf, i, &symbol); i++) {
		uint64_t start = symbol.st_value + module->bias;

		if (!elf_is_function(&symbol))
			continue;
		landmarks_add_function(landmarks, start);
		if (symbol.st_size)
			set_bit(landmarks, landmarks->ends,
				start + symbol.st_size);
	}
	read_switches(landmarks, module);
	landmarks->module = module;
	return landmarks;
}

/* A module that comes back has the same code, perhaps at other addresses. */
static void move_to_module(struct landmarks *landmarks)
{
	uint64_t distance = landmarks->module->code_low - landmarks->low;

	landmarks->low += distance;
	landmarks->high += distance;
	for (size_t i = 0; i < landmarks->switch_count; i++) {
		landmarks->switches[i].start += distance;
		landmarks->switches[i].end += distance;
	}
}

static void link_modules(struct landmarks *first)
{
	struct landmarks *last = first;

	module_each(module, first->module->next) {
		struct landmarks *one = first->older;

		while (one && one->module != module)
			one = one->older;
		if (!one) {
			one = read_module(module);
			one->older = first->older;
			first->older = one;
		}
		move_to_module(one);
		last = last->next = one;
	}
	last->next = NULL;
}

struct landmarks *landmarks_of(const struct module *modules)
{
	struct landmarks *first = read_module(modules);

	link_modules(first);
	return first;
}

void landmarks_update(struct landmarks *first, const struct view *view)
{
	link_modules(first);
	first->module_version = view->module_version;
}

bool landmarks_is_function(const struct landmarks *landmarks, uint64_t address)
{
	landmarks = module_at(landmarks, address);
	return has_bit(landmarks, landmarks->starts, address);
}

bool landmarks_is_entry(const struct landmarks *landmarks, uint64_t address)
{
	landmarks = module_at(landmarks, address);
	return has_bit(landmarks, landmarks->starts, address) ||
	       has_bit(landmarks, landmarks->called, address);
}

bool landmarks_is_return(const struct landmarks *landmarks, uint64_t address)
{
	landmarks = module_at(landmarks, address);
	return has_bit(landmarks, landmarks->returns, address);
}

bool landmarks_cover(const struct landmarks *landmarks, uint64_t address)
{
	landmarks = module_at(landmarks, address);
	return landmarks->has_functions && in_code(landmarks, address);
}

bool landmarks_is_nameless(const struct landmarks *landmarks, uint64_t address)
{
	landmarks = module_at(landmarks, address);
	if (!landmarks->has_functions || !in_code(landmarks, address))
		return in_code(landmarks, address);
	if (has_bit(landmarks, landmarks->called, address))
		return true;
	for (; in_code(landmarks, address); address -= 2) {
		uint64_t bit = bit_of(landmarks, address);

		/* A stripped library has long stretches with neither. */
		if (!(landmarks->starts[bit / BITS] |
		      landmarks->ends[bit / BITS]))
			address -= 2 * (bit % BITS);
		if (has_bit(landmarks, landmarks->starts, address))
			return false;
		if (has_bit(landmarks, landmarks->ends, address))
			break;
	}
	return true;
}

bool landmarks_apart(const struct landmarks *landmarks, uint64_t a, uint64_t b)
{
	bool b_in_code = in_code(module_at(landmarks, b), b);
	uint64_t bit, last;

	landmarks = module_at(landmarks, a);
	if (!in_code(landmarks, a) || !in_code(landmarks, b))
		return in_code(landmarks, a) || b_in_code;
	bit = bit_of(landmarks, a < b ? a : b) + 1;
	last = bit_of(landmarks, a < b ? b : a);
	while (bit <= last) {
		uint64_t rest = (landmarks->starts[bit / BITS] |
				 landmarks->called[bit / BITS]) >>
				bit % BITS;

		if (rest & 1)
			return true;
		bit = rest ? bit + 1 : round_up(bit + 1, BITS);
	}
	return false;
}

bool landmarks_together(const struct landmarks *landmarks, uint64_t a,
			uint64_t b)
{
	return landmarks_cover(landmarks, a) &&
	       !landmarks_apart(landmarks, a, b);
}
