/* How libgcc's unwinder, which was built for glibc, finds a task's CFI. */

/* The first members of glibc's struct dl_find_object. */
struct found_object {
	unsigned long flags;
	const void *map_start;
	const void *map_end;
	const void *link_map;
	const void *eh_frame_hdr;
};

/* From task.ld. */
extern const char __executable_start[], _end[], __eh_frame_hdr[];

int _dl_find_object(const char *address, struct found_object *result);

int _dl_find_object(const char *address, struct found_object *result)
{
	if (address < __executable_start || address >= _end)
		return -1;
	*result = (struct found_object){
		.map_start = __executable_start,
		.map_end = _end,
		.eh_frame_hdr = __eh_frame_hdr,
	};
	return 0;
}
