/*
 * Short functions that call in every way: by pointer, by tail call, through a
 * switch, and recursively. Nearly every skid window here holds a call or a return.
 */
#include <stdio.h>

#include "shape.h"

#define NODES 31

struct node {
	const struct node *left;
	const struct node *right;
	long (*combine)(long left, long right);
	long value;
};

static KEPT long add(long left, long right)
{
	return left + right;
}

static KEPT long gcd(long left, long right)
{
	return right ? gcd(right, left % right) : left;
}

static KEPT long twice(long left, long right)
{
	return add(add(left, left), right);
}

static KEPT long evaluate(const struct node *node)
{
	if (!node->left)
		return node->value;
	return node->combine(evaluate(node->left), evaluate(node->right));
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

static KEPT long ackermann(long m, long n)
{
	if (!m)
		return n + 1;
	return ackermann(m - 1, n ? ackermann(m, n - 1) : 1);
}

static KEPT long towers(long disks)
{
	return disks ? towers(disks - 1) ^ add(towers(disks - 1), disks) : 0;
}

static KEPT long dispatch(long what, long n)
{
	switch (what % 7) {
	case 0:
		return is_even(n % 9);
	case 1:
		return ackermann(2, n % 3) + 1;
	case 2:
		return gcd(n, 360);
	case 3:
		return towers(n % 5) - 1;
	case 4:
		return twice(n, what) * 3;
	case 5:
		return dispatch(n + 1, what) + 2;
	default:
		return n;
	}
}

int main(void)
{
	static long (*const combiners[])(long, long) = { add, gcd, twice };
	static struct node tree[NODES];
	long sum = 0;

	for (long i = 0; i < NODES; i++) {
		tree[i].value = 6 * i + 4;
		tree[i].combine = combiners[i % 3];
		if (2 * i + 2 < NODES) {
			tree[i].left = &tree[2 * i + 1];
			tree[i].right = &tree[2 * i + 2];
		}
	}
	for (long i = 0; i < 70; i++)
		sum += dispatch(i, 7 * i + 2) + evaluate(&tree[i % 8]);
	printf("sum %ld\n", sum);
	return 0;
}
