#include "program/table_cache.h"

#include "base/intern.h"

char *table_cache_name(const struct program *program, struct table_kind kind)
{
	const struct buffer *file = &program->image;

	return text_format("tables/%s/%016" PRIx64 "-%zu-%s%s.table",
			   TABLE_BUILDER, intern_hash(file->bytes, file->size),
			   file->size, kind.walker,
			   kind.with_flow_map ? "-skid" : "");
}
