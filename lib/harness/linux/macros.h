/* The shim's types, annotations and arithmetic, under the kernel's names. */
#ifndef SHIM_MACROS_H
#define SHIM_MACROS_H

typedef unsigned char u8, __u8;
typedef unsigned short u16, __u16, __le16, __be16;
typedef unsigned int u32, __u32, __le32, __be32, uint;
typedef unsigned long long u64, __u64, __le64, __be64;
typedef signed char s8, __s8;
typedef short s16, __s16;
typedef int s32, __s32;
typedef long long s64, __s64;
typedef unsigned long ulong;
typedef long ssize_t;
typedef u32 compat_ulong_t, compat_uptr_t;

#define BITS_PER_BYTE 8
#define BITS_PER_LONG 64
#define __BITS_PER_LONG 64
#define INT_MAX __INT_MAX__
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX (~0U)
#define LONG_MAX __LONG_MAX__
#define ULONG_MAX (~0UL)
#define S32_MAX INT32_MAX
#define S32_MIN INT32_MIN
#define U32_MAX UINT32_MAX
#define U64_MAX UINT64_MAX
#define SZ_1K (1 << 10)
#define SZ_4K (4 << 10)
#define SZ_16K (16 << 10)
#define SZ_64K (64 << 10)
#define SZ_1M (1 << 20)
#define SZ_2M (2 << 20)
#define SZ_8M (8 << 20)
#define SZ_1G (1 << 30)
#define SZ_2G (2U << 30)
#define SZ_4G (4UL << 30)

#define __user
#define __force
#define __init
#define __kprobes
#define __must_check
#define __no_sanitize_address
#define __read_mostly
#define __ro_after_init
#define asmlinkage
#define noinstr
#define notrace
#define noinline
#define __always_inline inline
#define nokprobe_inline inline
#define noinline_for_stack
#define __noclone
#define __nocfi
#define __no_stack_protector
#define __no_kcsan
#define __no_kmsan_checks
#define __visible
#define __used
#define __weak
#define __printf(...)
#define __pure
#define __cold
#define __attribute_const__
#define __aligned(n) __attribute__((aligned(n)))
#define __packed __attribute__((packed))
#define __maybe_unused __attribute__((unused))
#define __always_unused __attribute__((unused))
#define fallthrough __attribute__((fallthrough))

#define likely(condition) (!!(condition))
#define unlikely(condition) (!!(condition))
#define barrier() __asm__ volatile("" : : : "memory")
#define unreachable() __builtin_trap()
#define READ_ONCE(x) (x)
#define READ_ONCE_NOCHECK(x) (x)
#define WRITE_ONCE(x, value) ((x) = (value))
#define static_assert(condition, ...) _Static_assert(condition, #condition)
#define BUILD_BUG_ON(condition) _Static_assert(!(condition), #condition)
#define typecheck(type, x) 1

/* 1 if the option is defined as 1, else 0; it must also work in #if. */
#define IS_ENABLED(option) SHIM_ENABLED(option)
#define SHIM_ENABLED(value) SHIM_PICK(SHIM_WHEN_##value)
#define SHIM_WHEN_1 0, 1
#define SHIM_PICK(...) SHIM_SECOND(__VA_ARGS__, 0, 0)
#define SHIM_SECOND(first, second, ...) second

#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))
#define sizeof_field(type, member) sizeof(((type *)0)->member)
#define offsetofend(type, member) \
	(offsetof(type, member) + sizeof_field(type, member))
#define container_of(at, type, member) \
	((type *)((char *)(at)-offsetof(type, member)))

#define u64_to_user_ptr(word) ((void *)(word))
#define compat_ptr(word) ((void *)(unsigned long)(word))
#define IS_ERR_VALUE(x) ((unsigned long)(x) >= -4095UL)

#define _AC(number, suffix) (number##suffix)
#define UL(number) (number##UL)
#define ULL(number) (number##ULL)
#define _UL UL
#define BIT(n) (1UL << (n))
#define BIT_ULL BIT
#define _BITUL BIT
#define GENMASK(high, low) (ULONG_MAX >> (63 - (high)) >> (low) << (low))
#define GENMASK_ULL GENMASK
#define FIELD_GET(mask, word) (((word) & (mask)) >> __builtin_ctzl(mask))
#define lower_32_bits(word) ((u32)(word))
#define upper_32_bits(word) ((u32)((u64)(word) >> 32))
#define sign_extend64(word, bit) \
	((s64)((u64)(word) << (63 - (bit))) >> (63 - (bit)))
#define sign_extend32(word, bit) ((s32)sign_extend64(word, bit))
#define hweight_long __builtin_popcountl
#define __ffs __builtin_ctzl
#define for_each_set_bit(bit, words, size)                      \
	for ((bit) = 0; (bit) < (size); (bit)++)                \
		if (!((words)[(bit) / 64] & BIT((bit) % 64))) { \
		} else

#define swab16 __builtin_bswap16
#define swab32 __builtin_bswap32
#define swab64 __builtin_bswap64
#define SHIM_ORDER(order, bits, value)                            \
	((u##bits)(__BYTE_ORDER__ == __ORDER_##order##_ENDIAN__ ? \
			   (value) :                              \
			   swab##bits(value)))
#define le16_to_cpu(value) SHIM_ORDER(LITTLE, 16, value)
#define le32_to_cpu(value) SHIM_ORDER(LITTLE, 32, value)
#define le64_to_cpu(value) SHIM_ORDER(LITTLE, 64, value)
#define be16_to_cpu(value) SHIM_ORDER(BIG, 16, value)
#define be32_to_cpu(value) SHIM_ORDER(BIG, 32, value)
#define be64_to_cpu(value) SHIM_ORDER(BIG, 64, value)
#define cpu_to_le16 le16_to_cpu
#define cpu_to_le32 le32_to_cpu
#define cpu_to_le64 le64_to_cpu
#define cpu_to_be16 be16_to_cpu
#define cpu_to_be32 be32_to_cpu
#define cpu_to_be64 be64_to_cpu

#define ALIGN_DOWN(x, unit) ((x) & -(__typeof__(x))(unit))
#define ALIGN(x, unit) ALIGN_DOWN((x) + (unit)-1, unit)
#define IS_ALIGNED(x, unit) (!((x) & ((unit)-1)))
#define PTR_ALIGN(at, unit) ((__typeof__(at))ALIGN((unsigned long)(at), unit))
#define round_down ALIGN_DOWN
#define round_up ALIGN
#define DIV_ROUND_UP(x, unit) (((x) + (unit)-1) / (unit))
#define in_range(x, start, size) ((u64)(x) - (u64)(start) < (u64)(size))
#define check_add_overflow __builtin_add_overflow
#define check_mul_overflow __builtin_mul_overflow
#define check_sub_overflow __builtin_sub_overflow

#define SHIM_CHOOSE(a, order, b)                       \
	({                                             \
		__auto_type shim_a = (a);              \
		__auto_type shim_b = (b);              \
		shim_a order shim_b ? shim_a : shim_b; \
	})
#define min(a, b) SHIM_CHOOSE(a, <, b)
#define max(a, b) SHIM_CHOOSE(a, >, b)
#define min_t(type, a, b) min((type)(a), (type)(b))
#define max_t(type, a, b) max((type)(a), (type)(b))
#define clamp(x, low, high) min(max(x, low), high)
#define abs(x) __builtin_labs((long)(x))

#endif
