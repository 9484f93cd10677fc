/* For `ld -r` of a user's walker: lists its constructors, and leaves all else as it is. */
SECTIONS
{
	.data.own_constructors 0 : ALIGN(8) {
		own_constructors = .;
		*(SORT_BY_INIT_PRIORITY(.init_array.*))
		*(.init_array)
		own_constructors_end = .;
	}
	/DISCARD/ : { *(.fini_array .fini_array.*) }
}
