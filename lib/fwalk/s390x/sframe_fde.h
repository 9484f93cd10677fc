/* Decoding an FDE of either version. Nothing is checked here: see sframe_load.c. */
#ifndef FWALK_SFRAME_FDE_H
#define FWALK_SFRAME_FDE_H

#include "sframe_format.h"

#define SFRAME_INLINE static inline __attribute__((always_inline))

struct fde {
	uint64_t start;
	uint32_t size, fre_count;
	const uint8_t *fres;
	uint8_t info, type, rep_size;
};

SFRAME_INLINE size_t fde_size(unsigned int version)
{
	return version == 2 ? sizeof(struct sframe_fde_v2) :
			      sizeof(struct sframe_fde_v3);
}

/* How far the function lies from sframe->origin. `at` counts bytes from the first FDE. */
SFRAME_INLINE int64_t fde_distance(const struct fwalk_sframe *sframe,
				   unsigned int version, size_t at)
{
	const struct sframe_fde_v2 *v2 = (const void *)(sframe->fdes + at);
	const struct sframe_fde_v3 *v3 = (const void *)(sframe->fdes + at);
	int64_t start = version == 2 ? STORED(v2->start) : STORED(v3->start);

	return (int64_t)((uint64_t)start + (at & sframe->pcrel_mask));
}

SFRAME_INLINE struct fde fde_read(const struct fwalk_sframe *sframe,
				  unsigned int version, size_t at)
{
	const struct sframe_fde_v2 *v2 = (const void *)(sframe->fdes + at);
	const struct sframe_fde_v3 *v3 = (const void *)(sframe->fdes + at);
	uint64_t start =
		sframe->origin + (uint64_t)fde_distance(sframe, version, at);
	const struct sframe_attributes *attributes;

	if (version == 2)
		return (struct fde){
			.start = start,
			.size = STORED(v2->size),
			.fre_count = STORED(v2->num_fres),
			.fres = sframe->fres + STORED(v2->fre_off),
			.info = v2->info & (FDE_OFFSET_SIZE | FDE_PCTYPE_MASK),
			.rep_size = v2->rep_size,
		};
	attributes = (const void *)(sframe->fres + STORED(v3->fre_off));
	return (struct fde){
		.start = start,
		.size = STORED(v3->size),
		.fre_count = STORED(attributes->num_fres),
		.fres = (const uint8_t *)(attributes + 1),
		.info = attributes->info,
		.type = attributes->info2 & FDE_TYPE,
		.rep_size = attributes->rep_size,
	};
}

/* Of 1, 2 or 4 bytes. */
SFRAME_INLINE int32_t fre_signed(const uint8_t *bytes, unsigned int size)
{
	const struct SFRAME_LAYOUT {
		int16_t value;
	} *half = (const void *)bytes;
	const struct SFRAME_LAYOUT {
		int32_t value;
	} *full = (const void *)bytes;

	if (size == 1)
		return (int8_t)bytes[0];
	return size == 2 ? STORED(half->value) : STORED(full->value);
}

SFRAME_INLINE uint32_t fre_unsigned(const uint8_t *bytes, unsigned int size)
{
	return (uint32_t)widen((uint64_t)fre_signed(bytes, size), size, false);
}

/* These two take an FRE's byte of information. */
SFRAME_INLINE unsigned int fre_word_count(unsigned int info)
{
	return info >> FRE_COUNT_SHIFT & FRE_COUNT_MASK;
}

SFRAME_INLINE unsigned int fre_word_order(unsigned int info)
{
	return info >> FRE_SIZE_SHIFT & FRE_SIZE_MASK;
}

#endif
