/* s390x's calls and indirect branches. Any register can be a link register. */
#include "lib/truth/branch.h"

#include "lib/isa/s390x/encoding.h"
#include "registers.h"

static void classify(struct branch *branch, const uint8_t *bytes)
{
	unsigned int first = bytes[1] >> 4;
	unsigned int second = bytes[1] & 15;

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
		break;
	case BC:
	case BCT:
	case BCTG:
	case BCTGR:
	case BCTR:
	case BIC:
	case BSM:
	case BXH:
	case BXHG:
	case BXLE:
	case BXLEG:
	case CGRB ... CLGRB:
	case CRB ... CLRB:
	case CGIB ... CLIB:
		branch->kind = BRANCH_JUMP;
		break;
	case AGHI:
	case AGFI:
		branch->adjusts_sp = first == CPU_SP;
		break;
	case LA:
	case LAY:
		branch->adjusts_sp = first == CPU_SP && !second &&
				     bytes[2] >> 4 == CPU_SP;
		break;
	default:
		break;
	}
}

bool branch_decode(struct branch *branch, const struct view *view)
{
	uint8_t bytes[ENCODING_MAX_LENGTH] = { 0 };

	*branch = (struct branch){ .length = encoding_fetch(bytes, view,
							    view->regs->pc) };
	branch->varies = encoding_is_execute(bytes);
	if (!branch->length ||
	    (branch->varies && !encoding_fetch_target(bytes, view)))
		return false;
	classify(branch, bytes);
	return true;
}
