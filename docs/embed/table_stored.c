/* Checks the table that `framewalk table` has built for this image. */
#include "image.h"

enum fwalk_error image_get_table(const struct fwalk_table **table)
{
	struct fwalk_region code = image_region(image_start, code_end);
	struct fwalk_region room = image_region(table_start, table_end);

	return fwalk_table_load(table, room.bytes, room.size, &code);
}
