/*
 * A survey gathers what is known about each halfword of a program's code: what
 * its symbols say, what its CFI says, and what its instructions do. It lives in
 * scratch space, and the table and the flow map are both made from one.
 */
#ifndef FWALK_SURVEY_H
#define FWALK_SURVEY_H

#include "arena.h"
#include "insn.h"
#include "region.h"
#include "table.h"

enum mark {
	MARK_END = 0x01, /* a symbol or an FDE ends here */
	MARK_FUNCTION = 0x02, /* said to be a function's entry */
	MARK_LABEL = 0x04,
	MARK_FRAGMENT = 0x08,
	MARK_CALLED = 0x10, /* a call instruction proves it an entry */
	MARK_QUEUED = 0x20,
	MARK_TRIED = 0x40, /* followed from here once */
	MARK_DOUBTED = 0x80, /* and worth following again if it proves called */
};

#define MARK_BOUNDARY (MARK_END | MARK_FUNCTION | MARK_FRAGMENT)

/* What a run of the survey finds out about an address. */
enum cell_note {
	/* These outlast the run, since the next one does better with them. */
	NOTE_TAKEN = 0x001, /* the program's data or code has this address */
	NOTE_JOINED =
		0x002, /* it is entered in another way than as a function */
	NOTE_ENTRY = 0x004, /* a function was followed from here */
	NOTE_NO_ENTRY = 0x008, /* taken, but no function can begin here */
	NOTES_KEPT = 0x00f,

	NOTE_TAIL_CALLED = 0x010,
	NOTE_SHARED = 0x020, /* its rule came from a function that jumps here */
	NOTE_RETURN_POINT =
		0x040, /* a call that is made by hand returns here */
	NOTE_HOOK = 0x080, /* likewise, but the true return address is hidden */
	NOTE_NAMED = 0x100, /* a symbol or an FDE covers it */
	NOTE_MAYBE_LABEL = 0x200, /* a computed goto before it may lead here */
	NOTE_AFTER_CALL =
		0x400, /* a return point with its call's rule before it */
	NOTES = 0x7ff,
};

/* How sure we are of the way that code was reached. The surer rule wins. */
enum rank {
	RANK_UNREACHED,
	RANK_LABEL, /* from a name of no stated type, or a doubtful return */
	RANK_GAP, /* from a jump whose targets are unknown, or from the CFI */
	RANK_POINTER, /* from an address that is taken, or another function's jump */
	RANK_SYMBOL, /* from a function's symbol, its FDE, or a tail call */
	RANK_CALLED,
};

/*
 * A rule in brief: the part of its size that a row holds, then its shape's number.
 * 0 is RULE_NONE. A survey meets more shapes than its table keeps, the CFI's among them.
 */
typedef uint32_t rule_id;

#define ID_SHAPES (2 * ROW_SHAPES)
#define ID_SIZE_SHIFT (ROW_SIZE_SHIFT + 1)
#define ID_MASK 0x1fffffu

/* How far a function moves sp between its entry and its return. */
#define POP_UNKNOWN 0u
#define POP_VARIES 1u
#define POP_NEVER 2u /* it does not return */
#define POP_NOTHING 0x400u /* and one more for each 8 bytes that it pops */
#define POP_MASK 0x7ffu

struct cell {
	rule_id cfi : 21;
	uint32_t pop : 11; /* at an entry; it outlasts the run */
	rule_id derived : 21;
	uint32_t notes : 11;
	uint32_t pending; /* the queue of entries: next index << 5 | link */
	uint16_t block; /* see flow.h */
	uint8_t marks;
	uint8_t rank : 4;
	bool is_injected : 1; /* a function that returns to an interrupted pc */
	bool in_fragment : 1;
	bool follows_system_call : 1;
	/* A function begins here that runs no other's code, but by calls. */
	bool stays : 1;
};

static inline void cell_note(struct cell *cell, enum cell_note note)
{
	cell->notes = (cell->notes | note) & NOTES;
}

static inline bool pop_moves_sp(unsigned int pop)
{
	return pop != POP_UNKNOWN && pop != POP_NEVER && pop != POP_NOTHING;
}

/* The ways that control moves, as a survey reports them. */
enum way {
	WAY_FALL, /* `from` is the instruction just before `at` */
	WAY_JUMP, /* `from` jumps to `at` */
	WAY_TAIL, /* likewise, and so leaves the function at `other` */
	WAY_CALL, /* `from` calls `other` (or NOWHERE), to return to `at` */
	WAY_RETURN, /* `from` returns from the function at `at` */
	WAY_TAIL_TO, /* `from` leaves the function at `at` for `other` or NOWHERE */
	WAY_WILD_JUMP, /* `from` may jump anywhere in the function at `at` */
	WAY_WILD_TARGET, /* the wild jumps of the function at `other` reach `at` */
	WAY_SP, /* the instruction at `at` overwrites sp, raising it by `other` */
	WAY_TAKEN, /* the program computes the address `at` */
	WAY_CALLERS, /* not reported: the flow map's list of calls to `at` */
};

#define NOWHERE UINT64_MAX

typedef void way_observer(void *context, enum way way, uint64_t at,
			  uint64_t from, uint64_t other);

struct survey {
	const struct fwalk_program *program;
	struct space space;
	enum fwalk_error error;
	uint64_t budget; /* of work: it keeps the time linear for any input */

	struct cell *cells; /* one more than there are halfwords */
	size_t halfwords;
	uint32_t queue; /* the index of the first pending entry, plus one */

	struct rule *shapes;
	uint16_t *shape_slots; /* a hash table of shape numbers */
	unsigned int shape_count;
	unsigned int shape_room; /* a power of two */

	uint8_t carried[CARRIED];
	unsigned int carried_count;
	uint32_t wanted; /* registers that callers' rules were seen to need */

	struct recipes *recipes;
	uint8_t *data_marks; /* they outlast the run */

	enum fwalk_evidence evidence;
	bool finds_pointers; /* addresses that are taken get queued as entries */
	bool defers_stubs; /* those that show no use for a return address wait */
	bool pointers_may_pop; /* a function whose address is taken moves sp */
	bool has_injected; /* a function returns as an injected one does */
	bool must_repeat; /* this run has outdated some of its own work */

	uint64_t function; /* the entry that is being followed */
	way_observer *observe; /* may be NULL */
	void *observer_context;
};

static inline bool survey_covers(const struct survey *survey, uint64_t address)
{
	return address % 2 == 0 &&
	       region_holds(&survey->program->code, address, 2);
}

/* For an address in the code, or just past it. */
static inline struct cell *survey_cell(const struct survey *survey,
				       uint64_t address)
{
	return &survey->cells[(address - survey->program->code.address) / 2];
}

static inline uint64_t survey_end(const struct survey *survey)
{
	return survey->program->code.address + 2 * survey->halfwords;
}

/* Accounts for work. Returns false once the survey has failed. */
static inline bool survey_spend(struct survey *survey, uint64_t work)
{
	if (work <= survey->budget)
		survey->budget -= work;
	else if (!survey->error)
		survey->error = FWALK_ERROR_TOO_LARGE;
	return !survey->error;
}

static inline void survey_report(const struct survey *survey, enum way way,
				 uint64_t at, uint64_t from, uint64_t other)
{
	if (survey->observe)
		survey->observe(survey->observer_context, way, at, from, other);
}

static inline enum rule_kind survey_kind(const struct survey *survey,
					 rule_id id)
{
	return (enum rule_kind)survey->shapes[id % ID_SHAPES].kind;
}

static inline void survey_decode(const struct survey *survey, struct insn *insn,
				 uint64_t pc)
{
	fwalk_decode_in(insn, survey->program, pc);
}

static inline uint64_t survey_address(const struct survey *survey,
				      const struct cell *cell)
{
	return survey->program->code.address +
	       2 * (uint64_t)(cell - survey->cells);
}

/* Is it the rule that holds at a function's first instruction? */
static inline bool rule_is_entry(const struct rule *rule)
{
	return rule->kind == RULE_FRAME && rule->base == ISA_SP &&
	       rule->offset == ISA_CFA_BIAS &&
	       rule->ra == place_in_register(ISA_RA);
}

/* survey.c */
enum fwalk_error fwalk_survey_open(struct survey *survey,
				   const struct fwalk_program *program,
				   struct fwalk_arena *arena,
				   unsigned int shape_room);
void fwalk_survey_run(struct survey *survey, enum fwalk_evidence evidence);
void fwalk_survey_mark_range(struct survey *survey, uint64_t start,
			     uint64_t size, enum mark mark);

/* entries.c */
void fwalk_entries_explore(struct survey *survey);
void fwalk_entries_add(struct survey *survey, uint64_t address,
		       unsigned int link, bool called);
void fwalk_entries_take(struct survey *survey, uint64_t address);
void fwalk_entries_join(struct survey *survey, uint64_t address);

/* data_marks.c */
bool fwalk_data_open(struct survey *survey);
/* Notes that the code computes this address, if it is in read-only data. */
void fwalk_data_take(struct survey *survey, uint64_t address);
/* May a table that starts before `address` have an entry there? It is then read. */
bool fwalk_data_goes_on(struct survey *survey, uint64_t address);

/* outermost.c: decides where an undefined return address ends a whole chain. */
void fwalk_outermost_check(struct survey *survey);
/* Once the rules are final: marks the way from a system call to a thread's start. */
void fwalk_outermost_fork(struct survey *survey, struct cell *after_call);

/* shapes.c */
bool fwalk_shapes_open(struct survey *survey);
void fwalk_shapes_clear(struct survey *survey);
rule_id fwalk_shapes_intern(struct survey *survey, const struct rule *rule);
struct rule fwalk_shapes_rule(const struct survey *survey, rule_id id);
void fwalk_shapes_want(struct survey *survey, const struct rule *rule);

/* cfi_section.c: fills in every cell's `cfi`. */
void fwalk_cfi_read(struct survey *survey);

enum outcome {
	OUTCOME_SOUND,
	OUTCOME_DOUBTED, /* it has rules, but its code or CFI contradicts them */
	OUTCOME_UNPROVEN, /* no rules: nothing shows that it is a function */
	OUTCOME_REFUTED, /* no rules: it cannot be one */
};

/* function.c: fills in `derived` for one function. */
enum outcome fwalk_function_survey(struct survey *survey, uint64_t entry,
				   unsigned int link, enum rank rank);

#endif
