/* fwalk_setup's section(), for a walker in the supervisor and for a direct one. */
#ifndef SETUP_SECTION_H
#define SETUP_SECTION_H

#include "lib/base/bytes.h"
#include "lib/elf/elf.h"
#include "lib/fwalk/fwalk.h"

static inline bool setup_section(const struct elf *elf, const char *name,
				 struct fwalk_region *region)
{
	struct elf_section section = elf_section_named(elf, name);

	*region = (struct fwalk_region){ 0 };
	/* That one is part of the truth. */
	if (!section.sh_type || !strcmp(name, ".framewalk.switch"))
		return false;
	*region = (struct fwalk_region){ section.sh_addr,
					 elf->bytes + section.sh_offset,
					 section.sh_size };
	return true;
}

#endif
