/*
 * From an address to its FDE, its FRE and its rule, in a section that has been
 * checked. The loops are inlined for each version and size, which halves their cost.
 */
#include "sframe_fde.h"

SFRAME_INLINE bool find_fde(const struct fwalk_sframe *sframe,
			    unsigned int version, uint64_t address,
			    struct fde *fde)
{
	int64_t distance = (int64_t)(address - sframe->origin);
	size_t size = fde_size(version), at = 0, count = sframe->fde_count;

	if (!sframe->is_sorted)
		at = (count - 1) * size;
	else
		for (size_t half; (half = count / 2); count -= half)
			if (fde_distance(sframe, version, at + half * size) <=
			    distance)
				at += half * size;
	/* An empty function may be sorted after the one at its address. */
	for (;; at -= size) {
		*fde = fde_read(sframe, version, at);
		if (address - fde->start < fde->size)
			return true;
		if (!at || (sframe->is_sorted && fde->size))
			return false;
	}
}

/* The byte of information of the last FRE that has begun, or NULL. */
SFRAME_INLINE const uint8_t *scan_fres(const struct fde *fde, uint32_t offset,
				       unsigned int offset_size)
{
	const uint8_t *next = fde->fres, *info = NULL;

	for (uint32_t left = fde->fre_count;
	     left && fre_unsigned(next, offset_size) <= offset; left--) {
		info = next + offset_size;
		next = info + 1 +
		       (fre_word_count(*info) << fre_word_order(*info));
	}
	return info;
}

static const uint8_t *find_fre(const struct fde *fde, uint32_t offset)
{
	if (fde->info & FDE_PCTYPE_MASK)
		offset %= fde->rep_size;
	switch (fde->info & FDE_OFFSET_SIZE) {
	case 0:
		return scan_fres(fde, offset, 1);
	case 1:
		return scan_fres(fde, offset, 2);
	default:
		return scan_fres(fde, offset, 4);
	}
}

/* The data words of an FRE that are still to be read. */
struct words {
	const uint8_t *next;
	unsigned int count, size;
};

/* Zero after the last. */
SFRAME_INLINE int64_t take_word(struct words *words)
{
	if (!words->count)
		return 0;
	words->count--;
	words->next += words->size;
	return fre_signed(words->next - words->size, words->size);
}

static bool set_register(struct fwalk_sframe_value *value, uint64_t number)
{
	value->base = (uint8_t)number;
	return isa_dwarf_register(number) >= 0;
}

/* Each of these two leaves `value` as it is if the register has not been saved. */
SFRAME_INLINE bool take_default(struct words *words, unsigned int version,
				struct fwalk_sframe_value *value)
{
	int64_t word = take_word(words);

	if (word & 1 && version == 2)
		return set_register(value, (uint64_t)word >> 1);
	if (word)
		*value = (struct fwalk_sframe_value){ word, FWALK_SFRAME_CFA,
						      true };
	return true;
}

static bool take_flexible(struct words *words, struct fwalk_sframe_value *value)
{
	uint64_t control =
		widen((uint64_t)take_word(words), words->size, false);

	if (!control)
		return true;
	if (!words->count)
		return false;
	*value = (struct fwalk_sframe_value){ take_word(words),
					      FWALK_SFRAME_CFA,
					      control & CONTROL_DEREF };
	return !(control & CONTROL_REGISTER) ||
	       set_register(value, control >> CONTROL_REGISTER_SHIFT);
}

static bool take_flexible_rule(struct words words,
			       struct fwalk_sframe_rule *rule)
{
	rule->cfa = sframe_in_register(FWALK_SFRAME_CFA);
	return take_flexible(&words, &rule->cfa) &&
	       take_flexible(&words, &rule->ra) &&
	       take_flexible(&words, &rule->fp) &&
	       rule->cfa.base != FWALK_SFRAME_CFA;
}

static bool take_rule(const uint8_t *info, unsigned int version,
		      bool is_flexible, struct fwalk_sframe_rule *rule)
{
	struct words words = { info + 1, fre_word_count(*info),
			       1u << fre_word_order(*info) };
	bool is_sound;

	rule->ra = sframe_in_register(ISA_RA);
	rule->fp = sframe_in_register(ISA_FP);
	if (is_flexible) {
		is_sound = take_flexible_rule(words, rule);
	} else {
		rule->cfa = sframe_in_register(*info & FRE_BASE_IS_SP ? ISA_SP :
									ISA_FP);
		rule->cfa.offset = take_word(&words);
		is_sound = take_default(&words, version, &rule->ra) &&
			   take_default(&words, version, &rule->fp);
	}
	rule->cfa.offset = rule->cfa.offset * CFA_OFFSET_UNIT + ISA_CFA_BIAS;
	return is_sound;
}

bool fwalk_sframe_find(const struct fwalk_sframe *sframe, uint64_t address,
		       struct fwalk_sframe_rule *rule, enum fwalk_stop *stop)
{
	const uint8_t *info;
	struct fde fde;

	*stop = FWALK_STOP_NO_RULE;
	if (address < sframe->low || address >= sframe->high ||
	    !(sframe->version == 2 ? find_fde(sframe, 2, address, &fde) :
				     find_fde(sframe, 3, address, &fde)))
		return false;
	*stop = FWALK_STOP_UNSUPPORTED;
	if (fde.type > SFRAME_FDE_TYPE_FLEX)
		return false;
	info = find_fre(&fde, (uint32_t)(address - fde.start));
	rule->fde_start = fde.start;
	rule->is_signal_frame = fde.info & FDE_SIGNAL;
	if (!info || !fre_word_count(*info)) {
		*stop = info ? FWALK_STOP_END : FWALK_STOP_NO_RULE;
		return false;
	}
	return take_rule(info, sframe->version,
			 fde.type == SFRAME_FDE_TYPE_FLEX, rule);
}
