#include "textflag.h"

// A row of a panel is two registers, called left and right. Each pass takes one of those sides.

#define MEASURE(at, squares) \
	VMOVUPS     (64*at)(AX), Y4 \
	VFMADD231PS Y4, Y4, squares \
	VANDPS      Y15, Y4, Y4     \
	VMAXPS      Y4, Y2, Y2

#define ROUND(at, reg) \
	VMULPS    (64*at)(AX), Y0, reg \
	VCVTPS2DQ reg, reg             \
	VPADDD    Y14, reg, reg

// func toBytes(out *tokenBlock, in *float32, limits *[3]float32)
TEXT ·toBytes(SB), NOSPLIT, $0-24
	MOVQ out+0(FP), DI
	MOVQ in+8(FP), SI
	MOVQ limits+16(FP), R8
	VBROADCASTSS (R8), Y10
	VBROADCASTSS 4(R8), Y11
	VBROADCASTSS 8(R8), Y12
	VPCMPEQD Y15, Y15, Y15
	VPSRLD   $31, Y15, Y14
	VPSLLD   $7, Y14, Y14  // tokenOffset
	VPSRLD   $1, Y15, Y15  // all but the sign
	MOVQ $2, R9

side:
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	VXORPS Y2, Y2, Y2
	MOVQ SI, AX
	MOVQ $32, CX

measure:
	MEASURE(0, Y0)
	MEASURE(2, Y1)
	MEASURE(1, Y0)
	MEASURE(3, Y1)
	ADDQ $256, AX
	DECQ CX
	JNZ  measure
	VMAXPS  Y1, Y0, Y0
	VSQRTPS Y0, Y0
	VDIVPS  Y11, Y0, Y0
	VDIVPS  Y10, Y2, Y2
	VMAXPS  Y2, Y0, Y0
	VMAXPS  Y0, Y12, Y0 // in this order, so that what is not a number stays so
	VMOVUPS Y0, (DI)
	VDIVPS  Y10, Y10, Y1 // 1
	VDIVPS  Y0, Y1, Y0
	MOVQ SI, AX
	LEAQ 64(DI), BX
	MOVQ $32, CX

convert:
	ROUND(0, Y4)
	ROUND(1, Y5)
	ROUND(2, Y6)
	ROUND(3, Y7)
	VPSLLD  $8, Y5, Y5
	VPSLLD  $16, Y6, Y6
	VPSLLD  $24, Y7, Y7
	VPOR    Y5, Y4, Y4
	VPOR    Y7, Y6, Y6
	VPOR    Y6, Y4, Y4
	VMOVDQU Y4, (BX)
	ADDQ $256, AX
	ADDQ $64, BX
	DECQ CX
	JNZ  convert
	ADDQ $32, SI
	ADDQ $32, DI
	DECQ R9
	JNZ  side
	VZEROUPPER
	RET

#define EACH_ROW(op) \
	op(0, Y0, Y1) \
	op(1, Y2, Y3) \
	op(2, Y4, Y5) \
	op(3, Y6, Y7) \
	op(4, Y8, Y9) \
	op(5, Y10, Y11)

#define BIAS(n, left, right) \
	VBROADCASTSS (4*n)(AX), Y14 \
	VMOVUPS      Y14, (DI)      \
	VMOVUPS      Y14, 32(DI)    \
	ADDQ         DX, DI

#define START(n, left, right) \
	VPBROADCASTD (4*n)(SI), left \
	VMOVDQA      left, right

#define ROW(at, left, right) \
	VPBROADCASTD (at)(SI), Y14   \
	VPMADDUBSW   Y14, Y12, Y15   \
	VPMADDUBSW   Y14, Y13, Y14   \
	VPADDW       Y15, left, left \
	VPADDW       Y14, right, right

#define STEP(n) \
	VMOVDQU (64*n)(BX), Y12    \
	VMOVDQU (64*n+32)(BX), Y13 \
	ROW(24*n, Y0, Y1)          \
	ROW(24*n+4, Y2, Y3)        \
	ROW(24*n+8, Y4, Y5)        \
	ROW(24*n+12, Y6, Y7)       \
	ROW(24*n+16, Y8, Y9)       \
	ROW(24*n+20, Y10, Y11)

#define ADD_SIDE(sums, scales, at) \
	VPMADDWD    Y15, sums, sums    \
	VCVTDQ2PS   sums, sums         \
	VMULPS      scales, sums, sums \
	VFMADD213PS at(DI), Y14, sums  \
	VMOVUPS     sums, at(DI)

#define FINISH(n, left, right) \
	VBROADCASTSS (4*n)(R9), Y14 \
	ADD_SIDE(left, Y12, 0)      \
	ADD_SIDE(right, Y13, 32)    \
	ADDQ         DX, DI

// func mulByteTile(out *float32, outStride int, weights *weightBlock, tokens *tokenBlock, blocks int, bias *float32)
TEXT ·mulByteTile(SB), NOSPLIT, $0-48
	MOVQ out+0(FP), R8
	MOVQ outStride+8(FP), DX
	MOVQ weights+16(FP), SI
	MOVQ tokens+24(FP), BX
	MOVQ blocks+32(FP), R11
	MOVQ bias+40(FP), AX
	SHLQ $2, DX
	MOVQ R8, DI
	EACH_ROW(BIAS)

block:
	EACH_ROW(START)
	LEAQ 24(SI), R9 // the scales of the rows
	MOVQ BX, R10    // and of the tokens
	ADDQ $48, SI
	ADDQ $64, BX
	MOVQ $8, CX
	PCALIGN $64

steps:
	PREFETCHT0 1024(SI)
	STEP(0)
	STEP(1)
	PREFETCHT0 1072(SI)
	STEP(2)
	STEP(3)
	ADDQ $96, SI
	ADDQ $256, BX
	DECQ CX
	JNZ  steps

	VMOVUPS  (R10), Y12
	VMOVUPS  32(R10), Y13
	VPCMPEQW Y15, Y15, Y15
	VPSRLW   $15, Y15, Y15 // ones, by which a token's two sums are added
	MOVQ R8, DI
	EACH_ROW(FINISH)
	DECQ R11
	JNZ  block
	VZEROUPPER
	RET
