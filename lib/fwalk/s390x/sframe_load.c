/* Checks a whole section once, so that a lookup needs no checks. */
#include "sframe_fde.h"

#define KNOWN_FLAGS                                     \
	(SFRAME_F_FDE_SORTED | SFRAME_F_FRAME_POINTER | \
	 SFRAME_F_FDE_FUNC_START_PCREL)

struct loader {
	struct fwalk_sframe *sframe;
	const uint8_t *at; /* what is being checked */
	const uint8_t *fres_end;
	/* FDEs may not share FREs, or the check could take quadratic time. */
	size_t fre_bytes_left;
};

static const char *check_header(const struct fwalk_region *section)
{
	const struct sframe_header *header = section->bytes;

	if (section->size < sizeof(*header))
		return "it is shorter than a header";
	if (STORED(header->magic) == __builtin_bswap16(SFRAME_MAGIC))
		return "it is little-endian, so it is for another ISA";
	if (STORED(header->magic) != SFRAME_MAGIC)
		return "it does not begin with SFrame's magic number";
	if (header->version < 2 || header->version > 3)
		return "its version is neither 2 nor 3";
	if (header->flags & ~KNOWN_FLAGS)
		return "its header has an unknown flag";
	if (header->abi_arch != SFRAME_ABI_S390X_ENDIAN_BIG)
		return "it is for another ISA";
	if (header->cfa_fixed_fp_offset || header->cfa_fixed_ra_offset)
		return "its header gives a fixed offset, and s390x has none";
	return NULL;
}

/* A linker that does not know SFrame puts the objects' sections end to end. */
static bool has_another_header(const struct fwalk_region *section, uint64_t end)
{
	const uint8_t *bytes = section->bytes;

	while (end < section->size && !bytes[end])
		end++;
	return end + sizeof(struct sframe_header) <= section->size &&
	       bytes_halfword(bytes + end) == SFRAME_MAGIC;
}

static const char *find_parts(struct loader *loader,
			      const struct fwalk_region *section)
{
	const struct sframe_header *header = section->bytes;
	const uint8_t *bytes = section->bytes;
	struct fwalk_sframe *sframe = loader->sframe;
	bool is_pcrel = header->flags & SFRAME_F_FDE_FUNC_START_PCREL;
	uint64_t first = sizeof(*header) + header->auxhdr_len;
	uint64_t fdes = first + STORED(header->fdeoff);
	uint64_t fres = first + STORED(header->freoff);
	uint64_t fdes_end =
		fdes + STORED(header->num_fdes) * fde_size(header->version);
	uint64_t fres_end = fres + STORED(header->fre_len);

	if (fdes_end > section->size)
		return "its FDEs run past its end";
	if (fres_end > section->size)
		return "its FREs run past its end";
	if (has_another_header(section,
			       fres_end > fdes_end ? fres_end : fdes_end))
		return "it is several sections end to end, from a linker that does not merge SFrame";
	sframe->fdes = bytes + fdes;
	sframe->fres = bytes + fres;
	sframe->origin = section->address + (is_pcrel ? fdes : 0);
	sframe->pcrel_mask = is_pcrel ? SIZE_MAX : 0;
	sframe->fde_count = STORED(header->num_fdes);
	sframe->version = header->version;
	sframe->is_sorted = header->flags & SFRAME_F_FDE_SORTED;
	loader->fres_end = bytes + fres_end;
	loader->fre_bytes_left = STORED(header->fre_len);
	return NULL;
}

static const char *check_fres(struct loader *loader, const struct fde *fde)
{
	unsigned int offset_size = 1u << (fde->info & FDE_OFFSET_SIZE);
	uint32_t last = 0;

	loader->at = fde->fres;
	for (uint32_t left = fde->fre_count; left; left--) {
		size_t room = (size_t)(loader->fres_end - loader->at);
		unsigned int info =
			room > offset_size ? loader->at[offset_size] : 0;
		size_t size = offset_size + 1 +
			      (fre_word_count(info) << fre_word_order(info));

		if (fre_word_order(info) > LARGEST_SIZE)
			return "an FRE has data words of an unknown size";
		if (size > room)
			return "an FRE runs past the end of the FREs";
		if (size > loader->fre_bytes_left)
			return "FDEs overlap in their FREs";
		if (fre_unsigned(loader->at, offset_size) < last)
			return "an FRE is out of order";
		last = fre_unsigned(loader->at, offset_size);
		loader->fre_bytes_left -= size;
		loader->at += size;
	}
	return NULL;
}

static const char *check_fde(struct loader *loader, size_t at)
{
	struct fwalk_sframe *sframe = loader->sframe;
	const struct sframe_fde_v2 *v2 = (const void *)(sframe->fdes + at);
	const struct sframe_fde_v3 *v3 = (const void *)(sframe->fdes + at);
	unsigned int version = sframe->version;
	uint64_t fres = version == 2 ? STORED(v2->fre_off) :
				       STORED(v3->fre_off) +
					       sizeof(struct sframe_attributes);
	struct fde fde;

	loader->at = sframe->fdes + at;
	if (fres > (size_t)(loader->fres_end - sframe->fres))
		return "an FDE points past the end of the FREs";
	if (at && sframe->is_sorted &&
	    fde_distance(sframe, version, at) <
		    fde_distance(sframe, version, at - fde_size(version)))
		return "an FDE is out of order";
	fde = fde_read(sframe, version, at);
	if (fde.start < sframe->low)
		sframe->low = fde.start;
	if (fde.start + fde.size > sframe->high)
		sframe->high = fde.start + fde.size;
	/* A later type is no damage. Walks stop in such a function. */
	if (fde.type > SFRAME_FDE_TYPE_FLEX)
		return NULL;
	if ((fde.info & FDE_OFFSET_SIZE) > LARGEST_SIZE)
		return "an FDE has FREs of an unknown type";
	if (fde.info & FDE_PCTYPE_MASK && !fde.rep_size)
		return "an FDE repeats a block of 0 bytes";
	return check_fres(loader, &fde);
}

const char *fwalk_sframe_load(struct fwalk_sframe *sframe,
			      const struct fwalk_region *section, size_t *where)
{
	struct loader loader = { .sframe = sframe, .at = section->bytes };
	const char *fault = check_header(section) ?:
						    find_parts(&loader, section);

	sframe->bias = sframe->high = 0;
	sframe->low = UINT64_MAX;
	sframe->next = NULL;
	for (size_t i = 0; !fault && i < sframe->fde_count; i++)
		fault = check_fde(&loader, i * fde_size(sframe->version));
	if (fault) {
		sframe->high = 0;
		*where = (size_t)(loader.at - (const uint8_t *)section->bytes);
	}
	return fault;
}
