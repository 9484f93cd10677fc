"""A small tree for s390 with the interfaces of Linux's unwind_user and of its
SFrame reader. The code behind them is our own, and knows only version 3."""

FILES = {"arch/s390/kernel/Makefile": "", "arch/s390/Kconfig": """
config S390
\tselect HAVE_UNWIND_USER_SFRAME
""", "arch/s390/include/asm/fpu.h": """
#error The shim replaces this header, which would touch the machine.
""", "arch/s390/include/asm/unwind_user.h": """
#include <asm/fpu.h>

static inline unsigned long dwarf_register(unsigned int number)
{
    static const u8 order[] = { 0, 2, 4, 6, 1, 3, 5, 7 };

    if (number < 16)
        return task_pt_regs(current)->gprs[number];
    save_user_fpu_regs();
    return current->thread.ufpu.vxrs[(number & 8) + order[number % 8]].high;
}
""", "include/asm-generic/unwind_user_sframe.h": """
#define SAVE_AREA 160
""", "include/linux/unwind_user.h": """
#pragma once
#include <asm/unwind_user.h>

struct unwind_stacktrace { unsigned int nr; unsigned long *entries; };
struct place { unsigned int control; long offset; };
struct unwind_user_frame { struct place cfa, ra, fp; };
enum { FROM_REGISTER = 1, IN_MEMORY = 2 };
""", "include/linux/sframe.h": """
#pragma once
#include <linux/unwind_user.h>

#ifdef CONFIG_HAVE_UNWIND_USER_SFRAME
int sframe_find(unsigned long ip, struct unwind_user_frame *frame);
#else
#define sframe_find(ip, frame) (-ENOSYS)
#endif
""", "kernel/unwind/user.c": """
#include <linux/sframe.h>
#include <asm/unwind_user_sframe.h>

struct walk { unsigned long ip, sp, fp, cfa; };

static unsigned long fetch(struct walk *walk, struct place place)
{
    unsigned int number = place.control >> 3;
    unsigned long value = place.offset;

    value += !(place.control & FROM_REGISTER) ? walk->cfa :
        number == 15 ? walk->sp :
        number == 11 ? walk->fp : dwarf_register(number);
    if (place.control & IN_MEMORY)
        get_user(value, (unsigned long __user *)value);
    return value;
}

int unwind_user(struct unwind_stacktrace *trace, unsigned int room)
{
    struct walk walk = { instruction_pointer(task_pt_regs(current)),
                         dwarf_register(15), dwarf_register(11) };
    struct unwind_user_frame frame;

    for (trace->nr = 0; trace->nr < room;) {
        trace->entries[trace->nr++] = walk.ip;
        if (sframe_find(walk.ip - (trace->nr > 1), &frame))
            break;
        frame.cfa.offset = 8 * frame.cfa.offset + SAVE_AREA;
        walk.cfa = fetch(&walk, frame.cfa);
        walk = (struct walk){ fetch(&walk, frame.ra), walk.cfa - SAVE_AREA,
                              fetch(&walk, frame.fp) };
    }
    return 0;
}
""", "kernel/unwind/sframe.h": """
struct header { u16 magic; u8 version, rest[5]; u32 fdes, fres, size, at[2]; };
struct fde { s64 start; u32 size, at; } __packed;
struct attributes { u16 count; u8 info, flexible, repeat; } __packed;
""", "kernel/unwind/sframe.c": """
#include <linux/sframe.h>
#include <linux/srcu.h>
#include "sframe.h"

DEFINE_STATIC_SRCU(readers);

struct section {
    struct rcu_head rcu;
    unsigned long start, text, fres, count;
    const struct fde __user *fdes;
};

static long take(unsigned long *at, unsigned int order)
{
    long word = 0;

    copy_from_user(&word, (void __user *)*at, 1 << order);
    *at += 1 << order;
    return word >> (64 - (8 << order));
}

static int decode(unsigned long at, bool flexible,
                  struct unwind_user_frame *frame)
{
    int info = take(&at, 0), left = info >> 1 & 15, order = info >> 5 & 3;
    struct place *place = &frame->cfa;

    *frame = (struct unwind_user_frame){
        { info & 1 ? 15 << 3 | 1 : 11 << 3 | 1 }, { 14 << 3 | 1 },
        { 11 << 3 | 1 } };
    for (; left--; place++) {
        long word = take(&at, order);

        if (flexible && word && left--)
            *place = (struct place){ (u8)word, take(&at, order) };
        else if (place == &frame->cfa)
            place->offset = word;
        else if (word)
            *place = (struct place){ IN_MEMORY, word };
    }
    return place == &frame->cfa ? -ENOENT : 0;
}

int sframe_find(unsigned long ip, struct unwind_user_frame *frame)
{
    unsigned long low = 0, high, at, row = 0;
    struct attributes attributes;
    struct section *section;
    struct fde fde;

    guard(srcu)(&readers);
    section = mtree_load(&current->mm->sframe_mt, ip);
    if (!section)
        return -ENOENT;
    for (high = section->count; high - low > 1;) {
        unsigned long middle = (low + high) / 2;

        unsafe_get_user(fde.start, &section->fdes[middle].start, failed);
        if ((unsigned long)&section->fdes[middle] + fde.start <= ip)
            low = middle;
        else
            high = middle;
    }
    unsafe_copy_from_user(&fde, &section->fdes[low], sizeof(fde), failed);
    ip -= (unsigned long)&section->fdes[low] + fde.start;
    at = section->fres + fde.at;
    unsafe_copy_from_user(&attributes, (void __user *)at, 5, failed);
    for (at += 5; ip < fde.size && attributes.count--;) {
        int order = attributes.info & 15, info;

        if ((take(&at, order) & GENMASK((8 << order) - 1, 0)) > ip)
            break;
        row = at;
        info = take(&at, 0);
        at += (info >> 1 & 15) << (info >> 5 & 3);
    }
    return row ? decode(row, attributes.flexible, frame) : -ENOENT;
failed:
    return -EFAULT;
}

int sframe_add_section(unsigned long start, unsigned long end,
                       unsigned long text, unsigned long text_end)
{
    struct vm_area_struct *area = vma_lookup(current->mm, start);
    struct vm_area_struct *code = vma_lookup(current->mm, text);
    struct section *section;
    struct header header;

    if (!area || end > area->vm_end || !code || text_end > code->vm_end ||
        !(code->vm_flags & VM_EXEC))
        return -EINVAL;
    if (copy_from_user(&header, (void __user *)start, sizeof(header)))
        return -EFAULT;
    if (header.magic != 0xdee2 || header.version != 3)
        return -EINVAL;
    section = kzalloc(sizeof(*section), GFP_KERNEL_ACCOUNT);
    *section = (struct section){
        .start = start, .text = text, .count = header.fdes,
        .fdes = (void __user *)start + sizeof(header) + header.at[0],
        .fres = start + sizeof(header) + header.at[1] };
    return mtree_insert_range(&current->mm->sframe_mt, text, text_end - 1,
                              section, GFP_KERNEL);
}

static void release(struct rcu_head *rcu)
{
    kfree(container_of(rcu, struct section, rcu));
}

int sframe_remove_section(unsigned long start)
{
    MA_STATE(state, &current->mm->sframe_mt, 0, 0);
    struct section *section;

    mas_for_each(&state, section, ULONG_MAX)
        if (section->start == start && mas_erase(&state))
            call_srcu(&readers, &section->rcu, release);
    return 0;
}
"""}


def make_tree(top, *changes):
    """Each change is (file, old, new). With no `new`, the file is left out."""
    files = dict(FILES)
    for name, old, new in changes:
        text = files.pop(name, "")
        assert text.count(old) == 1 or not old, old
        if new is not None:
            files[name] = text.replace(old, new, 1)
    for name, text in files.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text(text)
    return top
