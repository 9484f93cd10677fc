/* From an address to its FDE, its FRE and its rule. Every read is checked. */
#include "sframe_format.h"

#define KNOWN_FLAGS                                     \
	(SFRAME_F_FDE_SORTED | SFRAME_F_FRAME_POINTER | \
	 SFRAME_F_FDE_FUNC_START_PCREL)

static size_t fde_size(const struct fwalk_sframe *sframe)
{
	return sframe->version == 2 ? sizeof(struct sframe_fde_v2) :
				      sizeof(struct sframe_fde_v3);
}

static bool take_part(struct fwalk_region *part,
		      const struct fwalk_region *section, uint64_t offset,
		      uint64_t size)
{
	const struct sframe_header *header = section->bytes;
	uint64_t address = section->address + sizeof(*header) +
			   header->auxhdr_len + offset;

	if (!region_holds(section, address, size))
		return false;
	*part = (struct fwalk_region){ address, region_at(section, address),
				       size };
	return true;
}

enum fwalk_error fwalk_sframe_load(struct fwalk_sframe *sframe,
				   const struct fwalk_region *section)
{
	const struct sframe_header *header = section->bytes;

	if (section->size < sizeof(*header))
		return FWALK_ERROR_BAD_TABLE;
	if (STORED(header->magic) == __builtin_bswap16(SFRAME_MAGIC))
		return FWALK_ERROR_OTHER_ISA;
	if (STORED(header->magic) != SFRAME_MAGIC)
		return FWALK_ERROR_BAD_TABLE;
	if (header->version < 2 || header->version > 3 ||
	    header->flags & ~KNOWN_FLAGS)
		return FWALK_ERROR_OTHER_VERSION;
	if (header->abi_arch != SFRAME_ABI_S390X_ENDIAN_BIG)
		return FWALK_ERROR_OTHER_ISA;

	sframe->bias = 0;
	sframe->next = NULL;
	sframe->address = section->address;
	sframe->fde_count = STORED(header->num_fdes);
	sframe->version = header->version;
	sframe->flags = header->flags;
	if (header->cfa_fixed_fp_offset || header->cfa_fixed_ra_offset ||
	    !take_part(&sframe->fdes, section, STORED(header->fdeoff),
		       sframe->fde_count * (uint64_t)fde_size(sframe)) ||
	    !take_part(&sframe->fres, section, STORED(header->freoff),
		       STORED(header->fre_len)))
		return FWALK_ERROR_BAD_TABLE;
	return FWALK_OK;
}

/* What both versions say of a function. */
struct function {
	uint64_t start;
	uint32_t size, fre_count;
	uint64_t fre_off;
	uint8_t info, type, rep_size;
};

static inline const void *fde_at(const struct fwalk_sframe *sframe,
				 size_t index)
{
	return (const char *)sframe->fdes.bytes + index * fde_size(sframe);
}

static inline uint64_t fde_start(const struct fwalk_sframe *sframe,
				 size_t index)
{
	const struct sframe_fde_v2 *v2 = fde_at(sframe, index);
	const struct sframe_fde_v3 *v3 = fde_at(sframe, index);
	int64_t start = sframe->version == 2 ? STORED(v2->start) :
					       STORED(v3->start);

	if (sframe->flags & SFRAME_F_FDE_FUNC_START_PCREL)
		return sframe->fdes.address + index * fde_size(sframe) +
		       (uint64_t)start;
	return sframe->address + (uint64_t)start;
}

/* Only what is in the FDE itself. */
static struct function read_fde(const struct fwalk_sframe *sframe, size_t index)
{
	const struct sframe_fde_v2 *v2 = fde_at(sframe, index);
	const struct sframe_fde_v3 *v3 = fde_at(sframe, index);

	if (sframe->version == 3)
		return (struct function){ .start = fde_start(sframe, index),
					  .size = STORED(v3->size),
					  .fre_off = STORED(v3->fre_off) };
	return (struct function){
		.start = fde_start(sframe, index),
		.size = STORED(v2->size),
		.fre_count = STORED(v2->num_fres),
		.fre_off = STORED(v2->fre_off),
		.info = v2->info & (FDE_OFFSET_SIZE | FDE_PCTYPE_MASK),
		.rep_size = v2->rep_size,
	};
}

static bool find_fde(const struct fwalk_sframe *sframe, uint64_t address,
		     struct function *function)
{
	size_t low = 0, high = sframe->fde_count;

	while (sframe->flags & SFRAME_F_FDE_SORTED && high - low > 1) {
		size_t middle = (low + high) / 2;

		if (fde_start(sframe, middle) <= address)
			low = middle;
		else
			high = middle;
	}
	for (; low < high; low++) {
		*function = read_fde(sframe, low);
		if (address - function->start < function->size)
			return true;
	}
	return false;
}

/* Completes `function`. False if it is damaged, or of a type that we do not know. */
static bool read_attributes(const struct fwalk_sframe *sframe,
			    struct function *function)
{
	if (sframe->version == 3) {
		uint64_t address = sframe->fres.address + function->fre_off;
		const struct sframe_attributes *attributes;

		if (!region_holds(&sframe->fres, address, sizeof(*attributes)))
			return false;
		attributes = (const void *)region_at(&sframe->fres, address);
		function->fre_off += sizeof(*attributes);
		function->fre_count = STORED(attributes->num_fres);
		function->info = attributes->info;
		function->type = attributes->info2 & FDE_TYPE;
		function->rep_size = attributes->rep_size;
	}
	return function->type <= SFRAME_FDE_TYPE_FLEX &&
	       (function->info & FDE_OFFSET_SIZE) <= LARGEST_SIZE &&
	       (!(function->info & FDE_PCTYPE_MASK) || function->rep_size);
}

/* Of 1, 2 or 4 bytes. */
static inline uint32_t number_at(const uint8_t *bytes, unsigned int size)
{
	if (size == 1)
		return bytes[0];
	if (size == 2)
		return bytes_halfword(bytes);
	return bytes_halfword(bytes) << 16 | bytes_halfword(bytes + 2);
}

/* The data words of an FRE that are still to be read. */
struct words {
	const uint8_t *next;
	unsigned int count, size;
	bool base_is_sp;
};

/* False if the FREs are damaged. words->next is NULL if none has begun yet. */
static bool find_fre(const struct fwalk_region *fres,
		     const struct function *function, uint64_t offset,
		     struct words *words)
{
	unsigned int offset_size = 1u << (function->info & FDE_OFFSET_SIZE);
	const uint8_t *bytes = fres->bytes;
	uint64_t at = function->fre_off;

	if (function->info & FDE_PCTYPE_MASK)
		offset %= function->rep_size;
	*words = (struct words){ NULL, 0, 0, false };
	for (uint32_t left = function->fre_count; left; left--) {
		unsigned int info, size;

		if (at + offset_size >= fres->size)
			return false;
		if (number_at(bytes + at, offset_size) > offset)
			break;
		at += offset_size;
		info = bytes[at++];
		size = info >> FRE_SIZE_SHIFT & FRE_SIZE_MASK;
		*words = (struct words){ bytes + at,
					 info >> FRE_COUNT_SHIFT &
						 FRE_COUNT_MASK,
					 1u << size, info & FRE_BASE_IS_SP };
		at += words->count << size;
		if (size > LARGEST_SIZE || at > fres->size)
			return false;
	}
	return true;
}

/* Zero after the last. */
static inline int64_t take_word(struct words *words, bool is_signed)
{
	uint64_t word;

	if (!words->count)
		return 0;
	word = number_at(words->next, words->size);
	words->count--;
	words->next += words->size;
	return (int64_t)widen(word, words->size, is_signed);
}

static bool set_register(struct fwalk_sframe_value *value, int64_t number)
{
	value->base = (uint8_t)number;
	return isa_dwarf_register((uint64_t)number) >= 0;
}

/* Each of these two leaves `value` as it is if the register has not been saved. */
static bool take_default(struct words *words, unsigned int version,
			 struct fwalk_sframe_value *value)
{
	int64_t word = take_word(words, true);

	if (version == 2 && word & 1)
		return set_register(value, word >> 1);
	if (word)
		*value = (struct fwalk_sframe_value){ word, FWALK_SFRAME_CFA,
						      true };
	return true;
}

static bool take_flexible(struct words *words, struct fwalk_sframe_value *value)
{
	int64_t control = take_word(words, false);

	if (!control)
		return true;
	if (!words->count)
		return false;
	*value = (struct fwalk_sframe_value){ take_word(words, true),
					      FWALK_SFRAME_CFA,
					      control & CONTROL_DEREF };
	return !(control & CONTROL_REGISTER) ||
	       set_register(value, control >> CONTROL_REGISTER_SHIFT);
}

static bool take_rule(struct words *words, unsigned int version,
		      bool is_flexible, struct fwalk_sframe_rule *rule)
{
	bool is_sound;

	rule->cfa = sframe_in_register(FWALK_SFRAME_CFA);
	rule->ra = sframe_in_register(ISA_RA);
	rule->fp = sframe_in_register(ISA_FP);
	if (is_flexible) {
		is_sound = take_flexible(words, &rule->cfa) &&
			   take_flexible(words, &rule->ra) &&
			   take_flexible(words, &rule->fp);
	} else {
		rule->cfa.base = words->base_is_sp ? ISA_SP : ISA_FP;
		rule->cfa.offset = take_word(words, true);
		is_sound = take_default(words, version, &rule->ra) &&
			   take_default(words, version, &rule->fp);
	}
	rule->cfa.offset = rule->cfa.offset * CFA_OFFSET_UNIT + ISA_CFA_BIAS;
	return is_sound && rule->cfa.base != FWALK_SFRAME_CFA;
}

bool fwalk_sframe_find(const struct fwalk_sframe *sframe, uint64_t address,
		       struct fwalk_sframe_rule *rule, enum fwalk_stop *stop)
{
	struct function function;
	struct words words;

	*stop = FWALK_STOP_NO_RULE;
	if (!find_fde(sframe, address, &function))
		return false;
	*stop = FWALK_STOP_UNSUPPORTED;
	if (!read_attributes(sframe, &function) ||
	    !find_fre(&sframe->fres, &function, address - function.start,
		      &words))
		return false;
	rule->fde_start = function.start;
	rule->is_signal_frame = function.info & FDE_SIGNAL;
	if (!words.count) {
		*stop = words.next ? FWALK_STOP_END : FWALK_STOP_NO_RULE;
		return false;
	}
	return take_rule(&words, sframe->version,
			 function.type == SFRAME_FDE_TYPE_FLEX, rule);
}
