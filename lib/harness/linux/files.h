/* What Linux's loader does with the task's files. It is part of adapter.c. */
#ifndef SHIM_FILES_H
#define SHIM_FILES_H

#define SHIM_PT_LOAD 1

struct shim_elf {
	u8 before_phoff[32];
	u64 e_phoff;
	u8 before_phnum[16];
	u16 e_phnum;
} __packed;

struct shim_segment {
	u32 p_type, p_flags;
	u64 p_offset, p_vaddr, p_paddr, p_filesz, p_memsz, p_align;
} __packed;

/* The file's first segment of that type after `last`, which may be NULL. */
static const struct shim_segment *
shim_next_segment(const struct fwalk_file *file, u32 type,
		  const struct shim_segment *last)
{
	const struct shim_elf *elf = file->image.bytes;
	const struct shim_segment *all = file->image.bytes + elf->e_phoff;

	for (last = last ? last + 1 : all; last < all + elf->e_phnum; last++)
		if (last->p_type == type && last->p_memsz)
			return last;
	return NULL;
}

#define shim_each_load(load, file)                     \
	for (const struct shim_segment *(load) = NULL; \
	     ((load) = shim_next_segment(file, SHIM_PT_LOAD, load));)

static struct vm_area_struct shim_area_of(const struct fwalk_file *file,
					  const struct shim_segment *load)
{
	unsigned long start = load->p_vaddr + file->bias;

	return (struct vm_area_struct){
		.vm_start = start,
		.vm_end = start + load->p_memsz,
		.vm_flags = (load->p_flags & 4 ? VM_READ : 0) |
			    (load->p_flags & 2 ? VM_WRITE : 0) |
			    (load->p_flags & 1 ? VM_EXEC : 0),
		.shim_contents = { start, file->image.bytes + load->p_offset,
				   load->p_filesz },
	};
}

/* False if there are more than `room`. The first area is left for the stack. */
static bool shim_list_areas(struct mm_struct *mm,
			    const struct fwalk_file *files, size_t room)
{
	mm->map_count = 1;
	for (const struct fwalk_file *file = files; file; file = file->next)
		shim_each_load(load, file) {
			if ((size_t)mm->map_count == room)
				return false;
			mm->shim_areas[mm->map_count++] =
				shim_area_of(file, load);
		}
	return true;
}

#endif
