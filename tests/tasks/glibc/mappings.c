/* Prints what mmap, mprotect and munmap answer, and what a page then allows. */
#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define PAGE 4096L
#define ANONYMOUS (MAP_PRIVATE | MAP_ANONYMOUS)
#define DATA (PROT_READ | PROT_WRITE)

#ifdef __riscv
#define RETURN "\x82\x80"
#else
#define RETURN "\x07\xfe"
#endif

static sigjmp_buf back;

static void faulted(int number, siginfo_t *info, void *context)
{
	(void)number;
	(void)context;
	siglongjmp(back, info->si_code);
}

/* One of "rwx" if that access works, '-' if it is refused, '?' if unmapped. */
static int try(int access, volatile char *page)
{
	switch (sigsetjmp(back, 1)) {
	case 0:
		break;
	case SEGV_ACCERR:
		return '-';
	default:
		return '?';
	}
	if (access == 'r')
		(void)page[8];
	else if (access == 'w')
		page[8] = 1;
	else
		((void (*)(void))page)();
	return access;
}

static void show(const char *name, char *page)
{
	printf("%s ", name);
	for (const char *access = "rwx"; *access; access++)
		putchar(try(*access, page));
	putchar('\n');
}

static void answer(const char *name, long result)
{
	printf("%s %d\n", name, result == -1 ? errno : 0);
}

static void protect(const char *name, char *page, int protection)
{
	if (mprotect(page, PAGE, protection))
		perror(name);
	show(name, page);
}

int main(void)
{
	static char data[PAGE] __attribute__((aligned(PAGE))) = RETURN;
	struct sigaction action = { .sa_sigaction = faulted,
				    .sa_flags = SA_SIGINFO };
	char *pages = mmap(NULL, 3 * PAGE, DATA, ANONYMOUS, -1, 0);
	char *middle = pages + PAGE;

	sigaction(SIGSEGV, &action, NULL);
	memcpy(middle, data, PAGE);
	show("new", middle);
	protect("none", middle, PROT_NONE);
	answer("write-from-none", write(1, middle, 1));
	show("neighbour", pages);
	protect("read", middle, PROT_READ);
	protect("code", middle, PROT_READ | PROT_EXEC);
	protect("all", middle, DATA | PROT_EXEC);
	show("data", data);
	protect("data-as-code", data, PROT_READ | PROT_EXEC);

	answer("unmap", munmap(middle, 1));
	show("unmapped", middle);
	answer("across-a-hole", mprotect(pages, 3 * PAGE, DATA));
	answer("misaligned", mprotect(pages + 1, PAGE, DATA));
	answer("bad-protection", mprotect(pages, PAGE, 0x4000));
	answer("empty", (long)mmap(NULL, 0, DATA, ANONYMOUS, -1, 0));
	answer("no-file", (long)mmap(NULL, PAGE, DATA, MAP_PRIVATE, 77, 0));
	answer("huge", (long)mmap(NULL, -2UL * PAGE, DATA, ANONYMOUS, -1, 0));

	pages[0] = 1;
	printf("fixed %d", mmap(pages, 2 * PAGE, DATA, ANONYMOUS | MAP_FIXED,
				-1, 0) == pages);
	printf(" zeroed %d %d\n", pages[0], middle[0]);
	return 0;
}
