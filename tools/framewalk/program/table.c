#include "program/table.h"

#include "base/cache.h"
#include "base/phrase.h"
#include "program/elf_check.h"
#include "program/table_cache.h"
#include "tools/native/native.h"

/* Enough for most programs at the first try. Untouched pages cost nothing. */
#define ARENA_PER_BYTE 16
#define ARENA_LEAST (4u << 20)

bool table_is_for_walker(const char *walker)
{
	return strstr(" " TABLE_WALKERS " sframe ", phrase(" %s ", walker));
}

/* The caller frees `*symbols`, which holds all that `description` points to. */
static enum fwalk_error describe(struct fwalk_program *description,
				 void **symbols, const struct program *program)
{
	/* An ELF symbol is larger than one of libfwalk's. */
	struct fwalk_arena arena = { .size = program->image.size };

	arena.base = *symbols = resize(NULL, arena.size, 1);
	return program->isa->native->fwalk_program_from_elf(
		description, program->image.bytes, program->image.size, &arena);
}

static enum fwalk_error build_in(struct fwalk_arena *arena, struct table *table,
				 const struct native *native,
				 const struct fwalk_program *description,
				 struct table_kind kind)
{
	const struct fwalk_table *built;
	struct fwalk_program evidence = *description;
	enum fwalk_error error;

	evidence.caller_table = kind.caller;
	if (text_equal(kind.walker, "code"))
		evidence.eh_frame = evidence.debug_frame =
			(struct fwalk_region){ 0 };
	error = native->fwalk_table_build(&built, &evidence,
					  text_equal(kind.walker, "cfi") ?
						  FWALK_CFI_ALONE :
						  FWALK_CODE_AND_CFI,
					  arena);
	if (!error && kind.with_flow_map)
		error = native->fwalk_table_add_flow_map(built, description,
							 arena);
	if (!error)
		buffer_add(&table->bytes, built,
			   native->fwalk_table_size(built));
	table->peak = arena->peak;
	return error;
}

static enum fwalk_error build(struct table *table, const struct native *native,
			      const struct fwalk_program *description,
			      struct table_kind kind)
{
	size_t size = ARENA_LEAST + ARENA_PER_BYTE * description->code.size;
	enum fwalk_error error;

	do {
		struct fwalk_arena arena = { resize(NULL, size, 1), size, 0,
					     0 };

		error = build_in(&arena, table, native, description, kind);
		free(arena.base);
		size *= 2;
	} while (error == FWALK_ERROR_NO_ROOM);
	return error;
}

/* A flow map is checked too, if there is one. */
static enum fwalk_error load(const struct native *native,
			     const struct buffer *bytes,
			     const struct fwalk_region *code, bool needs_map)
{
	const struct fwalk_table *loaded;
	const struct fwalk_flow_map *map;
	enum fwalk_error error = native->fwalk_table_load(&loaded, bytes->bytes,
							  bytes->size, code);

	if (!error)
		error = native->fwalk_flow_map_load(&map, loaded);
	return error == FWALK_ERROR_NO_FLOW_MAP && !needs_map ? FWALK_OK :
								error;
}

/* Whatever is wrong with the cache's file, a new one takes its place. */
static enum fwalk_error get_cached(struct table *table,
				   const struct program *program,
				   const struct fwalk_program *description,
				   struct table_kind kind)
{
	const struct native *native = program->isa->native;
	char *name = table_cache_name(program, kind);
	enum fwalk_error error;

	table->bytes = cache_read(name);
	error = load(native, &table->bytes, &description->code,
		     kind.with_flow_map);
	if (error) {
		table->bytes.size = 0;
		error = build(table, native, description, kind);
		if (!error)
			cache_write(name, &table->bytes);
	} else {
		table->bytes.size = native->fwalk_table_size(
			(const void *)table->bytes.bytes);
	}
	free(name);
	return error;
}

const char *table_get(struct table *table, const struct program *program,
		      struct table_kind kind)
{
	const struct native *native = program->isa->native;
	struct fwalk_program description;
	void *symbols;
	enum fwalk_error error = describe(&description, &symbols, program);

	*table = (struct table){ .code = description.code,
				 .eh_frame = description.eh_frame.size };
	if (!error && !kind.caller &&
	    elf_check_is_library(program->name, &program->image))
		error = get_cached(table, program, &description, kind);
	else if (!error)
		error = build(table, native, &description, kind);
	free(symbols);
	return error ? native->fwalk_error_text(error) : NULL;
}

const char *table_check(const struct buffer *bytes,
			const struct program *program)
{
	const struct native *native = program->isa->native;
	struct fwalk_program description;
	void *symbols;
	enum fwalk_error error = describe(&description, &symbols, program);

	if (!error)
		error = load(native, bytes, &description.code, false);
	free(symbols);
	return error ? native->fwalk_error_text(error) : NULL;
}
