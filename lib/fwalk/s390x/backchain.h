/* The slots of an s390x stack frame that a walker without tables reads. */
#ifndef FWALK_BACKCHAIN_H
#define FWALK_BACKCHAIN_H

#define BACKCHAIN_LINK 0 /* the r15 of the owner's caller */
#define BACKCHAIN_SAVED_R14 112 /* filled in by the owner's *callee* */
#define BACKCHAIN_FRAME_SIZE 160 /* the least that a caller must provide */
#define BACKCHAIN_ALIGNMENT 8

#endif
