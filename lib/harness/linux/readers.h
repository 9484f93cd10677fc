/*
 * Hands each file's unwind information to the tree's own readers, as Linux's loader
 * and ld.so do. It is part of adapter.c, if the tree has such a reader.
 */
#ifndef SHIM_READERS_H
#define SHIM_READERS_H

#define SHIM_READER(name, type, advice)                               \
	{                                                             \
		type, name##_add_section, name##_remove_section,      \
			#name "_add_section refuses the section of ", \
			" has no " #type ", so " #name "_add_section" \
			" is not called for it" advice                \
	}

enum {
	PT_GNU_EH_FRAME = 0x6474e550,
	PT_GNU_SFRAME = 0x6474e554
};

/* A reader with another interface must not be called through this one. */
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wincompatible-pointer-types"
static const struct shim_reader {
	u32 segment_type;
	int (*add)(unsigned long start, unsigned long end,
		   unsigned long text_start, unsigned long text_end);
	int (*remove)(unsigned long start);
	const char *refuses, *lacks;
} shim_readers[] = {
#ifdef CONFIG_HAVE_UNWIND_USER_SFRAME
	SHIM_READER(sframe, PT_GNU_SFRAME,
		    " (`framewalk table --sframe --format elf` adds one)"),
#endif
#ifdef CONFIG_HAVE_UNWIND_USER_EH_FRAME
	SHIM_READER(eh_frame, PT_GNU_EH_FRAME, ""),
#endif
};
#pragma GCC diagnostic pop

/* A file that the readers have been told of. */
struct shim_known {
	const void *image;
	u64 bias;
	unsigned long section[ARRAY_SIZE(shim_readers)]; /* 0 for none */
	struct shim_known *next;
};

/* Lines for the user: see struct walker_runtime. */
char own_notices[4096];

static void shim_say(const char *const *parts)
{
	char *at = own_notices + __builtin_strlen(own_notices);

	for (; *parts; parts++)
		for (const char *from = *parts;
		     *from && at < own_notices + sizeof(own_notices) - 1;)
			*at++ = *from++;
	*at = '\0';
}

#define SHIM_SAY(...) shim_say((const char *const[]){ __VA_ARGS__, "\n", NULL })

static const char *shim_error_name(int error)
{
	return error == -EINVAL ? "EINVAL" :
	       error == -EFAULT ? "EFAULT" :
	       error == -EEXIST ? "EEXIST" :
	       error == -ENOMEM ? "ENOMEM" :
				  "an error";
}

/* A file is listed once its code is mapped, and its other segments may not be yet. */
static bool shim_read_file(void *mm, uint64_t address, void *to, size_t size)
{
	const struct vm_area_struct *area = vma_lookup(mm, address);

	if (!area || size > area->shim_contents.size ||
	    address - area->vm_start > area->shim_contents.size - size)
		return false;
	memcpy(to, area->shim_contents.bytes + (address - area->vm_start),
	       size);
	return true;
}

/* Returns where the section starts. Linux ignores a refusal, so the run goes on. */
static unsigned long shim_add_section(const struct shim_reader *reader,
				      const struct fwalk_file *file,
				      const char *name)
{
	const struct shim_segment *segment =
		shim_next_segment(file, reader->segment_type, NULL);
	unsigned long start;

	if (!segment) {
		if (file->path)
			SHIM_SAY(name, reader->lacks);
		return 0;
	}
	start = segment->p_vaddr + file->bias;
	shim_each_load(load, file) {
		struct vm_area_struct text = shim_area_of(file, load);
		int error = text.vm_flags & VM_EXEC ?
				    reader->add(start, start + segment->p_memsz,
						text.vm_start, text.vm_end) :
				    0;

		if (error)
			SHIM_SAY(reader->refuses, name, ", with ",
				 shim_error_name(error));
	}
	return start;
}

static bool shim_is_file(const struct shim_known *known,
			 const struct fwalk_file *file)
{
	return known->image == file->image.bytes && known->bias == file->bias;
}

static void shim_forget_files(struct shim_known **link,
			      const struct fwalk_file *files)
{
	for (struct shim_known *known; (known = *link);) {
		const struct fwalk_file *file = files;

		while (file && !shim_is_file(known, file))
			file = file->next;
		if (file) {
			link = &known->next;
			continue;
		}
		for (size_t i = 0; i < ARRAY_SIZE(shim_readers); i++)
			if (known->section[i])
				shim_readers[i].remove(known->section[i]);
		*link = known->next;
		free(known);
	}
}

static bool shim_learn_file(struct shim_known **link,
			    const struct fwalk_file *file, const char *name)
{
	for (; *link; link = &(*link)->next)
		if (shim_is_file(*link, file))
			return true;
	*link = calloc(1, sizeof(**link));
	if (!*link)
		return false;
	**link = (struct shim_known){ file->image.bytes, file->bias };
	for (size_t i = 0; i < ARRAY_SIZE(shim_readers); i++)
		(*link)->section[i] =
			shim_add_section(&shim_readers[i], file, name);
	return true;
}

/* False if memory has run out. */
static bool shim_tell_readers(struct shim_known **known,
			      const struct fwalk_file *files)
{
	static struct fwalk_target loading = { .memory.read = shim_read_file,
					       .address_limit = ULONG_MAX };

	loading.memory.context = current->mm;
	shim_target = &loading;
	shim_forget_files(known, files);
	for (const struct fwalk_file *file = files; file; file = file->next)
		if (!shim_learn_file(known, file,
				     file == files ? "the program" :
				     file->path	   ?:
						     "the vDSO"))
			return false;
	return true;
}

#endif
