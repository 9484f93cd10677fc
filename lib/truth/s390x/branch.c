/* s390x's branches, and what else changes sp. Any register can be a link register. */
#include "lib/truth/branch.h"

#include "lib/isa/s390x/encoding.h"
#include "registers.h"

#define ALWAYS 15 /* the mask of an unconditional branch */

static void decode_branch(struct branch *branch, const uint8_t *bytes)
{
	unsigned int first = bytes[1] >> 4, second = bytes[1] & 15;

	switch (encoding_opcode(bytes)) {
	case BALR:
	case BASR:
	case BASSM:
		/* With register 0 as the target, they only read the pc. */
		branch->kind = second ? BRANCH_CALL : BRANCH_NONE;
		break;
	case BRAS:
		branch->skips_data = first != CPU_LINK && (int8_t)bytes[2] >= 0;
		/* fall through */
	case BRASL:
		branch->direct = true;
		/* fall through */
	case BAL:
	case BAS:
		branch->kind = BRANCH_CALL;
		break;
	case BCR:
		branch->kind = second == CPU_LINK ? BRANCH_RETURN : BRANCH_JUMP;
		branch->conditional = first != ALWAYS || !second;
		break;
	case BC:
		branch->kind = bytes[2] >> 4 == CPU_LINK ? BRANCH_RETURN :
							   BRANCH_JUMP;
		branch->conditional = first != ALWAYS;
		break;
	case BIC:
		branch->kind = BRANCH_JUMP;
		branch->conditional = first != ALWAYS;
		break;
	case BCT:
	case BCTG:
	case BCTGR:
	case BCTR:
	case BSM:
	case BXH:
	case BXHG:
	case BXLE:
	case BXLEG:
	case CGRB ... CLGRB:
	case CRB ... CLRB:
	case CGIB ... CLIB:
		branch->kind = BRANCH_JUMP;
		branch->conditional = true;
		break;
	case BRC:
	case BRCL:
		branch->kind = BRANCH_DIRECT;
		branch->conditional = first != ALWAYS;
		break;
	case BRCT:
	case BRCTG:
	case BRCTH:
	case BRXH:
	case BRXLE:
	case BRXHG ... BRXLG:
	case CGRJ ... CLGRJ:
	case CRJ ... CLRJ:
	case CGIJ ... CLIJ:
		branch->kind = BRANCH_DIRECT;
		branch->conditional = true;
		break;
	default:
		break;
	}
}

static void decode_sp(struct branch *branch, const uint8_t *bytes)
{
	unsigned int first = bytes[1] >> 4, second = bytes[1] & 15;
	unsigned int source = bytes[2] >> 4;
	bool to_sp = first == CPU_SP;

	switch (encoding_opcode(bytes)) {
	case AGHI:
	case AGFI:
		branch->adjusts_sp = to_sp;
		break;
	case LA:
	case LAY:
		branch->adjusts_sp = to_sp && !second && source == CPU_SP;
		branch->sets_sp = to_sp && second != CPU_SP && source != CPU_SP;
		break;
	case LMG:
		branch->sets_sp = second == CPU_SP || second < first;
		branch->loads_sp = branch->sets_sp;
		break;
	case LARL:
		source = 0;
		branch->sets_sp = to_sp;
		break;
	case LGRL:
		source = 0;
		/* fall through */
	case LG:
	case LTG:
		branch->sets_sp = branch->loads_sp = to_sp;
		break;
	case AGHIK:
		source = second;
		branch->sets_sp = to_sp && source != CPU_SP;
		break;
	case LGDR:
		/* A leaf takes back the sp that it has parked. */
		source = CPU_SP;
		branch->sets_sp = bytes[3] >> 4 == CPU_SP;
		break;
	case LGR:
	case LTGR:
	case AGRK:
	case NGRK:
	case SGRK:
		source = bytes[3] & 15;
		branch->sets_sp = bytes[3] >> 4 == CPU_SP && source != CPU_SP;
		break;
	default:
		break;
	}
	branch->sp_source = (uint8_t)source;
}

static void decode_link(struct branch *branch, const uint8_t *bytes)
{
	unsigned int first = bytes[1] >> 4, second = bytes[1] & 15;

	switch (encoding_opcode(bytes)) {
	case LMG:
		branch->sets_link = (CPU_LINK - first) % 16 <=
				    (second - first) % 16;
		break;
	case LA:
	case LARL:
	case LAY:
		branch->sets_link = branch->makes_link = first == CPU_LINK;
		branch->makes_other_link = CPU_OTHER_LINKS >> first & 1;
		break;
	case LG:
	case LGRL:
		branch->sets_link = first == CPU_LINK;
		break;
	case LGDR:
	case LGR:
		branch->sets_link = bytes[3] >> 4 == CPU_LINK;
		break;
	default:
		break;
	}
}

bool branch_decode(struct branch *branch, const struct view *view, uint64_t pc)
{
	uint8_t bytes[ENCODING_MAX_LENGTH] = { 0 };

	*branch = (struct branch){ .length = encoding_fetch(bytes, view, pc) };
	branch->varies = encoding_is_execute(bytes);
	/* An EXECUTE that lies further on will see other registers, if it uses any. */
	if (branch->varies &&
	    (pc == view->regs->pc ||
	     (encoding_opcode(bytes) == EXRL && !(bytes[1] >> 4))) &&
	    !encoding_fetch_target(bytes, view, pc))
		return false;
	decode_branch(branch, bytes);
	decode_sp(branch, bytes);
	decode_link(branch, bytes);
	branch->store = encoding_store(bytes);
	return branch->length;
}
