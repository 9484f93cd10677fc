/*
 * The program that `make run` verifies: a little of everything that ordinary C
 * does to a stack. It reads no clock and no input, so every run is the same.
 */
#include <stdio.h>
#include <stdlib.h>

#define NOINLINE __attribute__((noinline))
#define KEYS 64

struct node {
	struct node *child[2];
	int key;
};

static NOINLINE int next_key(void)
{
	static unsigned int state = 2019;

	state = state * 1103515245 + 12345;
	return (int)(state >> 16) % 1000;
}

static NOINLINE struct node *new_node(int key)
{
	struct node *node = malloc(sizeof(*node));

	if (!node)
		abort();
	*node = (struct node){ .key = key };
	return node;
}

static NOINLINE struct node *insert(struct node *tree, int key)
{
	int side;

	if (!tree)
		return new_node(key);
	side = key > tree->key;
	tree->child[side] = insert(tree->child[side], key);
	return tree;
}

static NOINLINE int larger(int a, int b)
{
	return a > b ? a : b;
}

static NOINLINE int height(const struct node *tree)
{
	if (!tree)
		return 0;
	return 1 + larger(height(tree->child[0]), height(tree->child[1]));
}

static NOINLINE void release(struct node *tree)
{
	if (!tree)
		return;
	release(tree->child[0]);
	release(tree->child[1]);
	free(tree);
}

static NOINLINE int fibonacci(int n)
{
	return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

static int compare(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

int main(void)
{
	struct node *tree = NULL;
	int keys[KEYS];

	for (int i = 0; i < KEYS; i++) {
		keys[i] = next_key();
		tree = insert(tree, keys[i]);
	}
	printf("a tree of %d keys has height %d\n", KEYS, height(tree));
	release(tree);

	qsort(keys, KEYS, sizeof(keys[0]), compare);
	printf("they run from %d to %d, with median %d\n", keys[0],
	       keys[KEYS - 1], (keys[KEYS / 2 - 1] + keys[KEYS / 2]) / 2);

	printf("fibonacci(12) is %d\n", fibonacci(12));
	return 0;
}
