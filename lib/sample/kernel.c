#include "lib/sample/kernel.h"

#include "lib/base/bytes.h"
#include "lib/base/layout.h"
#include "lib/base/pool.h"
#include "lib/log/log_writer.h"
#include "lib/harness/tables.h"
#include "lib/sample/sample_walker.h"

static void build_table(struct fwalk_target *target,
			const struct walker_kind *kind)
{
	struct fwalk_arena arena = { .base = pool_next(), .size = pool_left() };
	struct fwalk_program program = layout_program();

	tables_insist(fwalk_table_build(&target->table, &program,
					kind->evidence, &arena),
		      "the supervisor");
	pool_take(arena.used);
	target->cache = pool_take(sizeof(*target->cache));
	fwalk_cache_clear(target->cache);
}

/* Beyond its stack, a walker may read the firmware's code and nothing else. */
static bool read_code(void *unused, uint64_t address, void *buffer, size_t size)
{
	uintptr_t end = (uintptr_t)firmware_text_end;

	(void)unused;
	if (address < (uintptr_t)firmware_text || address > end ||
	    size > end - address)
		return false;
	memcpy(buffer, (const void *)address, size);
	return true;
}

void kernel_open(struct walker *walker, const char *name,
		 const struct task_kernel *kernel)
{
	const struct walker_kind *kind = walker_find(name);
	struct fwalk_target *target = &walker->target;

	*walker = (struct walker){ .name = kind->name,
				   .walk = kernel_linux_walker(name) };
	target->memory = (struct fwalk_memory){
		.low = (uintptr_t)kernel->stack,
		.high = (uintptr_t)kernel->stack + sizeof(kernel->stack),
		.window = kernel->stack,
		.read = read_code,
	};
	target->text_low = (uintptr_t)firmware_text;
	target->text_high = (uintptr_t)firmware_text_end;
	if (kind->walk == fwalk_exact && !kind->without_cfi) {
		walker->walk = kind->walk;
		build_table(target, kind);
	} else if (!walker->walk) {
		walker->name = "frame";
		walker->walk = fwalk_frame;
	}

	log_begin("kernel");
	log_put_address("text", target->text_low);
	log_put_number("size", target->text_high - target->text_low);
	log_put_word("walker", walker->name);
	log_end();
}

/* Adds a marker and then a part to `whole`, within what is left of max-stack. */
static enum fwalk_stop add_part(struct fwalk_chain *whole, size_t *room,
				uint64_t marker,
				const struct fwalk_sampler *sampler,
				const struct fwalk_regs *regs)
{
	struct fwalk_chain part = { whole->entry + whole->count + 1, *room, 0 };
	enum fwalk_stop stop = sample_walk(sampler, regs, &part);

	whole->entry[whole->count] = marker;
	whole->count += 1 + part.count;
	*room -= part.count;
	return stop;
}

void kernel_sample(struct buffer_slot *slot, const struct task *task,
		   const struct walker *supervisor,
		   const struct fwalk_sampler *user)
{
	const struct fwalk_regs *regs = &task->kernel->context.regs;
	struct fwalk_sample *sample = &slot->sample;
	const struct fwalk_sampler kernel = { .walk = supervisor->walk,
					      .target = &supervisor->target };
	size_t room = sample->chain.capacity;

	sample->chain.count = 0;
	slot->kernel_stop = add_part(&sample->chain, &room, BUFFER_MARK_KERNEL,
				     &kernel, regs);
	sample->stop = add_part(&sample->chain, &room, BUFFER_MARK_USER, user,
				&task->context.regs);
	sample->address = regs->pc;
	sample->claimed = slot->kernel_stop == FWALK_STOP_END &&
			  sample->stop == FWALK_STOP_END;
}
