//go:build !purego

#include "textflag.h"

// SPLAT fills a register with one byte.
#define SPLAT(byte, reg) \
	MOVL   $(byte*0x01010101), AX \
	MOVD   AX, reg                \
	PSHUFD $0, reg, reg

// GATHER adds the top bits of a register's bytes to a mask, at the place of those 16 bytes.
#define GATHER(reg, at, mask) \
	PMOVMSKB reg, AX \
	SHLQ     $at, AX \
	ORQ      AX, mask

// SSE2 compares only signed bytes. So a range is shifted to begin at -128, and then one comparison
// with its end says whether a byte is in it.
#define WORDS16(at) \
	MOVOU   at(SI), X0 \
	MOVO    X0, X1     \
	POR     X5, X1     \
	PADDB   X6, X1     \
	MOVO    X7, X2     \
	PCMPGTB X1, X2     \
	MOVO    X0, X1     \
	PADDB   X8, X1     \
	MOVO    X9, X3     \
	PCMPGTB X1, X3     \
	POR     X3, X2     \
	MOVO    X0, X1     \
	PCMPEQB X10, X1    \
	POR     X1, X2     \
	GATHER(X2, at, BX) \
	MOVO    X0, X1     \
	MOVO    X0, X2     \
	MOVO    X0, X3     \
	PCMPEQB X11, X1    \
	PCMPEQB X12, X2    \
	PCMPEQB X13, X3    \
	POR     X1, X0     \
	POR     X2, X3     \
	POR     X3, X0     \
	GATHER(X0, at, CX)

// func Words(block *Block) (plain, special uint64)
TEXT ·Words(SB), NOSPLIT, $0-24
	MOVQ block+0(FP), SI
	SPLAT(0x20, X5)  // the bit that makes a letter lower case
	SPLAT(0x1f, X6)  // 0x80 - 'a'
	SPLAT(0x9a, X7)  // 0x80 + 26
	SPLAT(0x50, X8)  // 0x80 - '0'
	SPLAT(0x8a, X9)  // 0x80 + 10
	SPLAT(0x5f, X10) // _
	SPLAT(0x27, X11) // apostrophe
	SPLAT(0x2b, X12) // +
	SPLAT(0x23, X13) // #
	XORL BX, BX
	XORL CX, CX
	WORDS16(0)
	WORDS16(16)
	WORDS16(32)
	WORDS16(48)
	MOVQ BX, plain+8(FP)
	MOVQ CX, special+16(FP)
	RET
