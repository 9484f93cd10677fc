/*
 * libfwalk: stack walkers for riscv64 and s390x.
 *
 * A register snapshot and a view of memory go in; addresses and a named stop
 * reason come out. The library calls nothing outside itself, allocates nothing
 * and has no writable globals. Each build of it serves one ISA.
 */
#ifndef FWALK_H
#define FWALK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- What a walker is given ---- */

#define FWALK_REGISTERS 32

#define FWALK_REGS_GUEST 0x1u /* the sample was taken in a virtual machine */
#define FWALK_REGS_31BIT 0x2u /* s390x: the task runs in 31-bit mode */

struct fwalk_regs {
	/* The next instruction to execute. */
	uint64_t pc;
	/*
	 * riscv64: x0 to x31. s390x: r0 to r15, then f0 to f15, because leaf
	 * functions park general registers in floating-point ones.
	 */
	uint64_t reg[FWALK_REGISTERS];
	uint64_t flags;
};

struct fwalk_memory {
	/*
	 * The stack: the task's addresses [low, high) can be read directly,
	 * with `low` at `window`. All three are multiples of 8.
	 */
	uint64_t low;
	uint64_t high;
	const void *window;
	/* Any other address. Returns false if it is unreadable. May be NULL. */
	bool (*read)(void *context, uint64_t address, void *buffer,
		     size_t size);
	void *context;
};

/* Why a walk ended. Only FWALK_STOP_END claims that the chain is whole. */
enum fwalk_stop {
	FWALK_STOP_END, /* the outermost frame was reached */
	FWALK_STOP_FULL, /* there is more, but no room in the chain */
	FWALK_STOP_UNSTATED, /* Linux's walkers give no reason */
	FWALK_STOP_UNREADABLE, /* a read failed */
	FWALK_STOP_OFF_STACK, /* a link points outside the stack */
	FWALK_STOP_MISALIGNED, /* a link is not aligned as the ABI demands */
	FWALK_STOP_BACKWARD, /* a link does not lead toward older frames */
	FWALK_STOP_BAD_ADDRESS, /* a return address cannot be one */
	FWALK_STOP_NO_RULE, /* nothing describes the frame at this address */
	FWALK_STOP_UNSUPPORTED, /* the CFI has a rule that cannot be followed */
	FWALK_STOP_LOST_REGISTER, /* a rule needs a register that is gone */
	FWALK_STOP_UNSURE, /* the chain ended, but may lack a frame */
	FWALK_STOP_COUNT
};

struct fwalk_chain;
struct fwalk_target;

/* A part of a walker that is linked on request. Only the walker calls it. */
typedef enum fwalk_stop fwalk_extension(const struct fwalk_target *target,
					const struct fwalk_regs *regs,
					struct fwalk_chain *chain, uint64_t sp);

struct fwalk_table;
struct fwalk_cache;
struct fwalk_frame_cache;
struct fwalk_flow_map;

/* Code that runs `bias` bytes above the addresses that it was linked at. */
struct fwalk_module {
	const struct fwalk_table *table;
	uint64_t bias;
	const struct fwalk_module *next;
	/* fwalk_skid_corrected: this code's map, or NULL. */
	const struct fwalk_flow_map *flow_map;
};

/* The task to be walked. A walker ignores the members that it does not name. */
struct fwalk_target {
	struct fwalk_memory memory;
	/* fwalk_exact: a table with no bias, and a cache. Either may be NULL. */
	const struct fwalk_table *table;
	struct fwalk_cache *cache;
	/* s390x fwalk_linux_2024: the end of the address space. */
	uint64_t address_limit;
	/* That walker and fwalk_frame: the vDSO, or zeros. */
	uint64_t vdso_low;
	uint64_t vdso_high;
	/* fwalk_user_walk: what fwalk_user_init left in setup->state. */
	void *state;
	/*
	 * fwalk_frame and the kernel walkers: the code that is walked. Given
	 * zeros, fwalk_frame lets a return address point anywhere.
	 */
	uint64_t text_low;
	uint64_t text_high;
	/* fwalk_frame: the function in which a whole chain ends, or zeros. */
	uint64_t outermost_low;
	uint64_t outermost_high;
	/* fwalk_frame: a cache for that code, or NULL. */
	struct fwalk_frame_cache *frame_cache;
	/* fwalk_exact: more tables, searched in order after `table`. */
	const struct fwalk_module *modules;
	/* fwalk_exact: fwalk_exact_extras, or NULL to stop at the rules that need it. */
	fwalk_extension *extras;
	/* With that, on riscv64: the bytes in a vector register, or 0. */
	uint64_t vlenb;
};

/* ---- What it gives back ---- */

/* The interrupted pc, then the return addresses, innermost first. */
struct fwalk_chain {
	uint64_t *entry;
	size_t capacity;
	size_t count;
};

/* A short name for a reason to stop, such as "off-stack". */
const char *fwalk_stop_name(enum fwalk_stop stop);

/* ---- The walkers ---- */

/* Every walker overwrites `chain` and sets its count. */
typedef enum fwalk_stop fwalk_walker(const struct fwalk_target *target,
				     const struct fwalk_regs *regs,
				     struct fwalk_chain *chain);

/* Follows the target's tables. Needs no frame pointers. */
fwalk_walker fwalk_exact;

/* Follows frame pointers or the backchain, checking each link first. */
fwalk_walker fwalk_frame;

#define FWALK_FRAME_CACHE_LINES 2048

/*
 * Remembers what fwalk_frame has read ahead of recent pcs in the text. Zero it
 * before the first walk, and when the text changes. Its members are private.
 */
struct fwalk_frame_cache {
	uint64_t line[FWALK_FRAME_CACHE_LINES];
};

/* Linux's user walkers, faults included. */
fwalk_walker fwalk_linux_2019; /* riscv64 only */
fwalk_walker fwalk_linux_2023; /* s390x only */
fwalk_walker fwalk_linux_2024;

/* Linux's walkers of its own stack. riscv64 only. */
fwalk_walker fwalk_linux_2019_kernel;
fwalk_walker fwalk_linux_2024_kernel;

/* Takes one address of a chain. Returns false to end the walk. */
typedef bool fwalk_consumer(void *context, uint64_t address);

/* fwalk_linux_2024 in the form that Linux has it. */
void fwalk_linux_2024_each(const struct fwalk_target *target,
			   const struct fwalk_regs *regs,
			   fwalk_consumer *consume, void *context);

/* ---- Describing a program ---- */

enum fwalk_error {
	FWALK_OK,
	FWALK_ERROR_NO_ROOM, /* the arena is too small */
	FWALK_ERROR_BAD_ELF, /* damaged, or not for this ISA */
	FWALK_ERROR_NO_CODE, /* the program has no code */
	FWALK_ERROR_TOO_LARGE, /* beyond the limits of the table's format */
	FWALK_ERROR_BAD_TABLE, /* not a stored table, or a damaged one */
	FWALK_ERROR_OTHER_VERSION, /* a table of another version of the format */
	FWALK_ERROR_OTHER_ISA, /* a table for another ISA or word size */
	FWALK_ERROR_OTHER_CODE, /* a table that was built from other code */
	FWALK_ERROR_NO_FLOW_MAP, /* a table that was built without one */
	FWALK_ERROR_COUNT
};

/* A phrase such as "the arena is too small". */
const char *fwalk_error_text(enum fwalk_error error);

/*
 * Memory that the caller lends. Set `base` (8-byte aligned) and `size`, and
 * zero the rest. Results are placed at base + used; all that lies beyond is
 * scratch space during a call, and the caller's again afterwards.
 */
struct fwalk_arena {
	void *base;
	size_t size;
	size_t used;
	size_t peak; /* the most that was needed at once, scratch included */
};

/* `size` bytes that the program sees at `address`, and we can read at `bytes`. */
struct fwalk_region {
	uint64_t address;
	const void *bytes;
	size_t size;
};

enum fwalk_symbol_kind {
	FWALK_SYMBOL_FUNCTION,
	FWALK_SYMBOL_FRAGMENT, /* part of another function, such as f.cold */
	FWALK_SYMBOL_LABEL, /* a global name in the code, of no stated type */
};

struct fwalk_symbol {
	uint64_t address;
	uint32_t size; /* 0 if unknown */
	enum fwalk_symbol_kind kind;
};

/* Everything but `code` may be left zero. */
struct fwalk_program {
	struct fwalk_region code;
	struct fwalk_region rodata; /* jump tables and constants */
	struct fwalk_region data; /* initial values: only for function pointers */
	struct fwalk_region eh_frame;
	struct fwalk_region debug_frame;
	const struct fwalk_symbol *symbols; /* in any order */
	size_t symbol_count;
	uint64_t entry; /* the outermost function: it has no caller */
	/* For fwalk_table_build: more code that it runs, such as a vDSO. */
	const struct fwalk_program *next;
	/* Of a module that calls this code: its registers are carried here too. */
	const struct fwalk_table *caller_table;
	/* riscv64: c.fsdsp's encodings are Zcmp's and Zcmt's; and Zcmt's table. */
	bool has_zcm;
	struct fwalk_region jump_vectors;
};

/* Describes an executable or shared object. `program` points into `image` and `arena`. */
enum fwalk_error fwalk_program_from_elf(struct fwalk_program *program,
					const void *image, size_t size,
					struct fwalk_arena *arena);

/* ---- The table of fwalk_exact ---- */

enum fwalk_evidence {
	FWALK_CODE_AND_CFI, /* the walker named "exact" */
	FWALK_CFI_ALONE, /* the walker named "cfi" */
};

/* The table holds no pointers, and does not need `program` once it is built. */
enum fwalk_error fwalk_table_build(const struct fwalk_table **table,
				   const struct fwalk_program *program,
				   enum fwalk_evidence evidence,
				   struct fwalk_arena *arena);

/* That many bytes are the table's stored form, the same wherever it is built. */
size_t fwalk_table_size(const struct fwalk_table *table);

/*
 * Checks a stored table of one program, so that no walk can be led outside it,
 * and points `table` at it. `bytes` must be 8-byte aligned, and may go on past
 * the table. `code` must hold the code that it was built from, at the address
 * as linked; NULL skips that comparison, for code that has been patched.
 */
enum fwalk_error fwalk_table_load(const struct fwalk_table **table,
				  const void *bytes, size_t size,
				  const struct fwalk_region *code);

#define FWALK_CACHE_LINES 2048

/*
 * Remembers the frames of recently seen return addresses, in all modules. It
 * serves one walk at a time: give each CPU its own. Its members are private.
 */
struct fwalk_cache {
	struct fwalk_cache_line {
		uint64_t address;
		int32_t frame;
		int16_t ra;
		int16_t fp;
	} line[FWALK_CACHE_LINES];
};

/* Call it before the first walk, and when a table is removed or moved. */
void fwalk_cache_clear(struct fwalk_cache *cache);

/*
 * For target->extras. With it, fwalk_exact follows DWARF expressions, vector
 * frames, thunks, and calls that are injected or made by hand, and tracks more
 * than 7 registers. Firmware that has none of these need not link it.
 */
fwalk_extension fwalk_exact_extras;

/* ---- A walker of your own, for `framewalk verify --walker FILE.c` ---- */

/* The file defines this one. The chain arrives empty. */
fwalk_walker fwalk_user_walk;

/* An ELF file whose code the task has mapped. */
struct fwalk_file {
	const char *path; /* the task's own; NULL for the vDSO */
	uint64_t bias; /* what loading has added to its addresses */
	struct fwalk_region image; /* the whole file */
	const struct fwalk_program *program; /* NULL if it cannot be described */
	const struct fwalk_file *next;
};

/* What a walker may learn of a task before it runs. It stays valid. */
struct fwalk_setup {
	const struct fwalk_memory *memory;
	const struct fwalk_program *program;
	/* Finds a section of the task's ELF file. False if it has none. */
	bool (*section)(const struct fwalk_setup *setup, const char *name,
			struct fwalk_region *region);
	/* Scratch memory, zeroed. It is the walker's until the run ends. */
	struct fwalk_arena arena;
	/* For the walker to set. Each walk of this task gets it in `target`. */
	void *state;
	/* The program, the vDSO and its libraries. It holds until they change. */
	const struct fwalk_file *files;
};

/* Optional: runs once for each task. Returns NULL, or why it failed. */
const char *fwalk_user_init(struct fwalk_setup *setup);

/* Optional: runs after that, and again whenever setup->files has changed. */
const char *fwalk_user_modules(struct fwalk_setup *setup);

/* Reads the task's 8-byte word at any address. False if it is unreadable. */
bool fwalk_read(const struct fwalk_memory *memory, uint64_t address,
		uint64_t *word);

/* Appends an address. False, with nothing done, if the chain is full. */
static inline bool fwalk_chain_add(struct fwalk_chain *chain, uint64_t address)
{
	if (chain->count >= chain->capacity)
		return false;
	chain->entry[chain->count++] = address;
	return true;
}

/* ---- Skid ---- */

#define FWALK_MAX_SKID 128

/*
 * A flow map says what can jump, call or return to where, in one program's code
 * (not in its `next`). It does not need `program` once it is built.
 */
enum fwalk_error fwalk_flow_map_build(const struct fwalk_flow_map **map,
				      const struct fwalk_program *program,
				      struct fwalk_arena *arena);

/*
 * Makes the map a part of the table's stored form. Call it right after
 * fwalk_table_build(), with the same arena and a program that has no `next`.
 */
enum fwalk_error fwalk_table_add_flow_map(const struct fwalk_table *table,
					  const struct fwalk_program *program,
					  struct fwalk_arena *arena);

/* Checks the map in a table that was built or loaded, and points `map` at it. */
enum fwalk_error fwalk_flow_map_load(const struct fwalk_flow_map **map,
				     const struct fwalk_table *table);

/* What the hardware latched at the sampling point. */
struct fwalk_latch {
	uint64_t address;
	bool valid;
	/* At most this many instructions ran from the latch to the interrupt. */
	uint32_t max_skid;
};

/* How a policy gets chains. */
struct fwalk_sampler {
	fwalk_walker *walk;
	const struct fwalk_target *target;
	/* fwalk_skid_corrected only. */
	const struct fwalk_flow_map
		*map; /* with no bias; NULL if modules serve */
	void *scratch; /* fwalk_skid_scratch_size() bytes, 8-byte aligned */
	/*
	 * The most instructions to spend on a sample, beyond its walk. A sample
	 * that needs more gets fwalk_skid_interrupt's answer. With 0, the search
	 * stops after about 700,000 and gives its best guess so far, unclaimed.
	 */
	uint32_t budget;
};

struct fwalk_sample {
	uint64_t address;
	bool exact_address; /* `address` is the latched one */
	bool claimed; /* the policy is sure that `chain` is the latch's */
	enum fwalk_stop stop; /* the walker's */
	struct fwalk_chain chain; /* the caller sets entry and capacity */
	bool over_budget; /* so the chain is the interrupt's */
};

/*
 * `regs` are those at the interrupt. With an invalid latch, every policy gives
 * the interrupt's address and chain, neither marked exact nor claimed.
 */
typedef void fwalk_skid_policy(const struct fwalk_sampler *sampler,
			       const struct fwalk_latch *latch,
			       const struct fwalk_regs *regs,
			       struct fwalk_sample *sample);

/* The bug: walks from the latched pc with the late registers. */
fwalk_skid_policy fwalk_skid_mixed;

/* Linux's fix: the latched address, with the chain of the interrupt. */
fwalk_skid_policy fwalk_skid_interrupt;

/* The chain as it was at the latched instruction. The only one that claims. */
fwalk_skid_policy fwalk_skid_corrected;

/* For samples whose chains have room for `capacity` entries. */
size_t fwalk_skid_scratch_size(size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
