/* Control flow: switches, computed goto, tail calls, early exits, cold paths. */
#include <stdio.h>

#include "../shape.h"

static KEPT long mix(long a, long b)
{
	BARRIER();
	return (a * 31 + b) % 1000003;
}

static KEPT long dense(unsigned int which, long n)
{
	switch (which) {
	case 0:
		return mix(n, 1);
	case 1:
		return mix(n, 2) + mix(2, n);
	case 2:
		n = mix(n, n);
		/* fall through */
	case 3:
		return n + 7;
	case 4:
		return dense((unsigned int)n % 4, n + 1) + 1;
	case 5:
		return -n;
	case 7:
		return mix(mix(n, 7), n);
	default:
		return 0;
	}
}

/* With no default there is no bounds check to give away the table's size. */
static KEPT long unchecked(long which, long n)
{
	switch (which) {
	case 10:
		return n * 3;
	case 11:
		return mix(n, 11) + 1;
	case 12:
		return n >> 1;
	case 13:
		return mix(13, n);
	case 14:
		return n ^ 14;
	case 15:
		return n / 3;
	default:
		__builtin_unreachable();
	}
}

static KEPT long nested(const char *text)
{
	long sum = 0;

	for (; *text; text++) {
		switch (*text) {
		case 'a' ... 'f':
			sum += unchecked(*text - 'a' + 10, sum);
			break;
		case 'g':
			sum++;
			continue;
		case 'h':
			sum = mix(sum, 8);
			break;
		case 'i':
			sum *= 2;
			break;
		case 'k':
			return sum;
		case ' ':
			sum -= 5;
			break;
		default:
			sum += dense((unsigned int)*text % 9, sum);
		}
		sum %= 100000;
	}
	return -sum;
}

static KEPT long interpret(const unsigned char *code)
{
	static const void *const handlers[] = { &&halt, &&push, &&add, &&call,
						&&repeat };
	long stack[8] = { 0 }, *top = stack;
	int turns = 6;

	goto *handlers[*code++];
push:
	*++top = *code++;
	goto *handlers[*code++];
add:
	top--;
	top[0] += top[1];
	goto *handlers[*code++];
call:
	*top = mix(*top, turns);
	goto *handlers[*code++];
repeat:
	code += --turns ? -*code : 1;
	goto *handlers[*code++];
halt:
	return *top;
}

static long is_odd(long n);

static KEPT long is_even(long n)
{
	return n ? is_odd(n - 1) : 1;
}

static KEPT long is_odd(long n)
{
	return n ? is_even(n - 1) : 0;
}

/* An indirect tail call, after an epilogue: a jump that looks like a switch. */
static KEPT long forward(long n)
{
	static long (*const volatile targets[])(long) = { is_even, is_odd };
	long value = mix(n, 3) % 16;

	return targets[n & 1](value);
}

static KEPT __attribute__((cold)) long rarely(long n)
{
	return mix(n, -1) + 1;
}

static KEPT long early_exit(const long *item, long n)
{
	if (!item)
		return n;
	if (*item % 5 == 0)
		n += rarely(*item) + rarely(n);
	return mix(*item, n) + mix(n, *item);
}

static KEPT long ackermann(long m, long n)
{
	if (!m)
		return n + 1;
	return ackermann(m - 1, n ? ackermann(m, n - 1) : 1);
}

int main(void)
{
	static const unsigned char code[] = { 1, 5, 1, 9, 2, 3, 4, 5, 0 };
	volatile long count = 12;
	long sum = interpret(code) + ackermann(2, count / 4);

	sum += nested("abc def ghi jlm nop qrs") + nested("a bad joke");
	for (long i = 0; i < count; i++) {
		sum = mix(sum, dense((unsigned int)i, i + 40));
		sum += forward(i) + early_exit(i % 3 ? &i : NULL, sum);
	}
	printf("%ld\n", sum);
	return 0;
}
