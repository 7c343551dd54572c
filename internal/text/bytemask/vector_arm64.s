//go:build !purego

#include "textflag.h"

#define LOAD_BLOCK \
	VLD1 (R0), [V0.B16, V1.B16, V2.B16, V3.B16] \
	MOVD $0x8040201008040201, R1                \
	VDUP R1, V31.D2

// GATHER makes a mask of four comparisons. Each byte keeps the bit of its place, and neighbours are
// added until eight of them are one byte.
#define GATHER(a, b, c, d, mask) \
	VAND  V31.B16, a.B16, a.B16 \
	VAND  V31.B16, b.B16, b.B16 \
	VAND  V31.B16, c.B16, c.B16 \
	VAND  V31.B16, d.B16, d.B16 \
	VADDP b.B16, a.B16, a.B16   \
	VADDP d.B16, c.B16, c.B16   \
	VADDP c.B16, a.B16, a.B16   \
	VADDP a.B16, a.B16, a.B16   \
	VMOV  a.D[0], mask

// A byte is in a range if its distance from the first is no more than the last one's.
#define WORDS16(in, plain, special) \
	VORR   V16.B16, in.B16, V12.B16          \
	VSUB   V17.B16, V12.B16, V12.B16         \
	VUMIN  V18.B16, V12.B16, V13.B16         \
	VCMEQ  V12.B16, V13.B16, plain.B16       \
	VSUB   V19.B16, in.B16, V12.B16          \
	VUMIN  V20.B16, V12.B16, V13.B16         \
	VCMEQ  V12.B16, V13.B16, V12.B16         \
	VORR   V12.B16, plain.B16, plain.B16     \
	VCMEQ  V21.B16, in.B16, V12.B16          \
	VORR   V12.B16, plain.B16, plain.B16     \
	VCMTST V22.B16, in.B16, special.B16      \
	VCMEQ  V23.B16, in.B16, V12.B16          \
	VORR   V12.B16, special.B16, special.B16 \
	VCMEQ  V24.B16, in.B16, V12.B16          \
	VORR   V12.B16, special.B16, special.B16 \
	VCMEQ  V25.B16, in.B16, V12.B16          \
	VORR   V12.B16, special.B16, special.B16

// func Words(block *Block) (plain, special uint64)
TEXT ·Words(SB), NOSPLIT, $0-24
	MOVD  block+0(FP), R0
	LOAD_BLOCK
	VMOVI $0x20, V16.B16 // the bit that makes a letter lower case
	VMOVI $0x61, V17.B16 // a
	VMOVI $25, V18.B16
	VMOVI $0x30, V19.B16 // 0
	VMOVI $9, V20.B16
	VMOVI $0x5f, V21.B16 // _
	VMOVI $0x80, V22.B16
	VMOVI $0x27, V23.B16 // apostrophe
	VMOVI $0x2b, V24.B16 // +
	VMOVI $0x23, V25.B16 // #
	WORDS16(V0, V4, V8)
	WORDS16(V1, V5, V9)
	WORDS16(V2, V6, V10)
	WORDS16(V3, V7, V11)
	GATHER(V4, V5, V6, V7, R2)
	GATHER(V8, V9, V10, V11, R3)
	MOVD  R2, plain+8(FP)
	MOVD  R3, special+16(FP)
	RET
