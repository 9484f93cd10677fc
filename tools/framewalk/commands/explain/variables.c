/*
 * GCC counts a local's place from the CFA, which the truth gives at every
 * instruction. Clang counts from sp or the frame pointer as they stand in the
 * function's body, so the values that they had there are used throughout.
 * Neither needs the CFI.
 */
#include "commands/explain/variables.h"

#include <dwarf.h>

#include "commands/explain/types.h"

#define DEEPEST_SCOPE 256
#define STACK_DEPTH 16

static bool location_at(Dwarf_Die *die, unsigned int name, uint64_t address,
			Dwarf_Op **location, size_t *length)
{
	Dwarf_Attribute attribute;

	return dwarf_attr(die, name, &attribute) &&
	       dwarf_getlocation_addr(&attribute, address, location, length,
				      1) == 1 &&
	       *length;
}

static void add_variable(struct scope *scope, Dwarf_Die *die, int depth)
{
	struct variable variable = {
		.name = dwarf_diename(die),
		.is_parameter = dwarf_tag(die) == DW_TAG_formal_parameter,
		.is_nested = depth,
	};

	if (variable.name && types_of(die, &variable.type) &&
	    (!dwarf_hasattr_integrate(die, DW_AT_artificial) ||
	     text_equal(variable.name, "this")) &&
	    location_at(die, DW_AT_location, scope->address, &variable.location,
			&variable.length))
		*array_add(&scope->variables) = variable;
}

static void read_block(struct scope *scope, Dwarf_Die *block, int depth)
{
	Dwarf_Die die;

	if (depth > DEEPEST_SCOPE || dwarf_child(block, &die))
		return;
	do {
		int tag = dwarf_tag(&die);

		if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter)
			add_variable(scope, &die, depth);
		else if ((tag == DW_TAG_lexical_block ||
			  tag == DW_TAG_inlined_subroutine) &&
			 dwarf_haspc(&die, scope->address) == 1)
			read_block(scope, &die, depth + 1);
		if (!depth) {
			scope->parameter_count += tag ==
						  DW_TAG_formal_parameter;
			scope->variadic |= tag == DW_TAG_unspecified_parameters;
		}
	} while (!dwarf_siblingof(&die, &die));
}

static int take_function(Dwarf_Die *function, void *context)
{
	struct scope *scope = context;
	Dwarf_Addr *ends = NULL;

	if (dwarf_haspc(function, scope->address) != 1)
		return DWARF_CB_OK;
	scope->known = true;
	location_at(function, DW_AT_frame_base, scope->address, &scope->base,
		    &scope->base_length);
	scope->assumes_body = scope->base_length == 1 &&
			      scope->base->atom != DW_OP_call_frame_cfa;
	scope->after_prologue = !scope->assumes_body ||
				dwarf_entry_breakpoints(function, &ends) < 1 ||
				scope->address >= ends[0];
	free(ends);
	read_block(scope, function, 0);
	return DWARF_CB_ABORT;
}

void variables_find(struct scope *scope, const struct symbols *symbols,
		    uint64_t address)
{
	Dwarf_Die *unit = symbols_unit(symbols, &address);

	*scope = (struct scope){ .address = address };
	if (unit)
		dwarf_getfuncs(unit, take_function, scope, 0);
}

/* Evaluates a DWARF expression. Whatever it cannot know makes it fail. */
struct evaluator {
	const struct scope *scope;
	const struct activation *activation;
	uint64_t stack[STACK_DEPTH];
	size_t depth;
	int reg; /* the result is this register, and not an address */
	bool failed;
};

static void push(struct evaluator *evaluator, uint64_t value)
{
	if (evaluator->depth == STACK_DEPTH)
		evaluator->failed = true;
	else
		evaluator->stack[evaluator->depth++] = value;
}

static uint64_t pop(struct evaluator *evaluator)
{
	evaluator->failed |= !evaluator->depth;
	return evaluator->depth ? evaluator->stack[--evaluator->depth] : 0;
}

static uint64_t register_value(struct evaluator *evaluator, uint64_t number)
{
	const struct activation *activation = evaluator->activation;
	const struct convention *convention = activation->convention;
	const struct scope *scope = evaluator->scope;
	int reg = convention->from_dwarf(number);

	if (reg == (int)convention->sp && scope->assumes_body) {
		evaluator->failed |= activation->in_prologue ||
				     !scope->after_prologue;
		return activation->field[EXPLAIN_FRAME_LOWEST_SP];
	}
	if (reg == (int)convention->fp && scope->assumes_body &&
	    scope->base->atom == DW_OP_reg0 + convention->fp) {
		evaluator->failed |= !activation->field[EXPLAIN_FRAME_FP];
		return activation->field[EXPLAIN_FRAME_FP];
	}
	if (reg == (int)convention->sp)
		return activation->sp;
	evaluator->failed |= reg < 0 || !activation->reg;
	return evaluator->failed ? 0 : activation->reg[reg];
}

static uint64_t frame_base(struct evaluator *evaluator)
{
	const struct activation *activation = evaluator->activation;
	const Dwarf_Op *base = evaluator->scope->base;

	if (evaluator->scope->base_length == 1 &&
	    base->atom == DW_OP_call_frame_cfa)
		return activation->field[EXPLAIN_FRAME_ENTRY_SP] +
		       activation->convention->save_area;
	if (evaluator->scope->base_length == 1 && base->atom >= DW_OP_reg0 &&
	    base->atom <= DW_OP_reg31)
		return register_value(evaluator, base->atom - DW_OP_reg0);
	evaluator->failed = true;
	return 0;
}

/* Fails if the word has not been stored yet. */
static uint64_t load(struct evaluator *evaluator, uint64_t address)
{
	const struct recorded_word *word =
		recording_word(evaluator->activation->recording, address);

	evaluator->failed |= address % sizeof(uint64_t) ||
			     address < evaluator->activation->sp ||
			     (word->flags & EXPLAIN_WRITTEN) != EXPLAIN_WRITTEN;
	return word->value;
}

static void operate(struct evaluator *evaluator, const Dwarf_Op *op)
{
	uint64_t right;

	switch (op->atom) {
	case DW_OP_fbreg:
		push(evaluator, frame_base(evaluator) + op->number);
		break;
	case DW_OP_breg0 ... DW_OP_breg31:
		push(evaluator,
		     register_value(evaluator, op->atom - DW_OP_breg0) +
			     op->number);
		break;
	case DW_OP_reg0 ... DW_OP_reg31:
		evaluator->reg = evaluator->activation->convention->from_dwarf(
			op->atom - DW_OP_reg0);
		break;
	case DW_OP_lit0 ... DW_OP_lit31:
		push(evaluator, op->atom - DW_OP_lit0);
		break;
	case DW_OP_const1u ... DW_OP_consts:
		push(evaluator, op->number);
		break;
	case DW_OP_deref:
		push(evaluator, load(evaluator, pop(evaluator)));
		break;
	case DW_OP_plus_uconst:
		push(evaluator, pop(evaluator) + op->number);
		break;
	case DW_OP_plus:
		right = pop(evaluator);
		push(evaluator, pop(evaluator) + right);
		break;
	case DW_OP_minus:
		right = pop(evaluator);
		push(evaluator, pop(evaluator) - right);
		break;
	case DW_OP_and:
		right = pop(evaluator);
		push(evaluator, pop(evaluator) & right);
		break;
	default:
		evaluator->failed = true;
	}
}

/* Runs up to the next piece. Returns how many operations that was. */
static size_t run(struct evaluator *evaluator, const Dwarf_Op *op,
		  size_t length)
{
	size_t done = 0;

	evaluator->depth = 0;
	evaluator->reg = -1;
	evaluator->failed = false;
	for (; done < length && op[done].atom != DW_OP_piece; done++)
		operate(evaluator, &op[done]);
	return done;
}

/* An array's bound: an expression, or a hidden variable that holds it. */
static bool evaluate_bound(struct evaluator *evaluator, Dwarf_Attribute *bound,
			   uint64_t *value)
{
	Dwarf_Op *op;
	Dwarf_Die holder;
	size_t length;
	bool is_held = dwarf_formref_die(bound, &holder);

	if (is_held ? !location_at(&holder, DW_AT_location,
				   evaluator->scope->address, &op, &length) :
		      dwarf_getlocation(bound, &op, &length))
		return false;
	run(evaluator, op, length);
	*value = is_held ? load(evaluator, pop(evaluator)) : pop(evaluator);
	return !evaluator->failed;
}

/* 0 if unknown. */
static uint64_t size_of(struct evaluator *evaluator, Dwarf_Die type)
{
	Dwarf_Die element, range;
	Dwarf_Attribute bound;
	Dwarf_Word size;
	uint64_t count;

	if (!dwarf_aggregate_size(&type, &size))
		return size;
	/* A variable-length array, of one dimension. */
	if (dwarf_tag(&type) != DW_TAG_array_type ||
	    !types_of(&type, &element) ||
	    dwarf_aggregate_size(&element, &size) || dwarf_child(&type, &range))
		return 0;
	if (dwarf_attr_integrate(&range, DW_AT_count, &bound))
		return evaluate_bound(evaluator, &bound, &count) ?
			       count * size :
			       0;
	if (dwarf_attr_integrate(&range, DW_AT_upper_bound, &bound) &&
	    evaluate_bound(evaluator, &bound, &count))
		return (count + 1) * size;
	return 0;
}

static void place_variable(struct evaluator *evaluator,
			   const struct variable *variable,
			   variables_visitor *visit, void *context)
{
	struct placed placed = { .name = variable->name,
				 .type = variable->type,
				 .is_parameter = variable->is_parameter,
				 .is_nested = variable->is_nested };
	uint64_t whole = size_of(evaluator, variable->type);

	for (size_t at = 0; at < variable->length; at++) {
		at += run(evaluator, &variable->location[at],
			  variable->length - at);
		placed.size = at < variable->length ?
				      variable->location[at].number :
				      whole;
		placed.reg = evaluator->reg;
		if (placed.reg < 0)
			placed.address = pop(evaluator);
		if (!evaluator->failed && placed.size)
			visit(context, &placed);
		placed.offset += placed.size;
	}
}

void variables_place(const struct scope *scope,
		     const struct activation *activation,
		     variables_visitor *visit, void *context)
{
	struct evaluator evaluator = { .scope = scope,
				       .activation = activation };

	array_each(variable, &scope->variables)
		place_variable(&evaluator, variable, visit, context);
}
