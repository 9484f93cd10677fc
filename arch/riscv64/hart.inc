/* What each hart sets up before it runs C. */
#define SSTATUS_SPP 0x100
#define SSTATUS_VS_INITIAL 0x200
#define SSTATUS_FS_INITIAL 0x2000
#define SCOUNTEREN_CY_TM_IR 0x7

/* It changes t0. */
.macro set_up_hart
	la	t0, trap_entry
	csrw	stvec, t0
	csrw	sie, zero
	li	t0, SSTATUS_SPP
	csrc	sstatus, t0
	/* Tasks may use whatever FPU and vector unit the core has. */
	li	t0, SSTATUS_FS_INITIAL | SSTATUS_VS_INITIAL
	csrs	sstatus, t0
	csrwi	scounteren, SCOUNTEREN_CY_TM_IR
.endm
