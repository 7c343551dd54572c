#include "textflag.h"

// func toIntegers(out *int16, in *float32, rows int, scales *[16]float32, norm, least float32)
TEXT ·toIntegers(SB), NOSPLIT, $0-40
	MOVQ out+0(FP), DI
	MOVQ in+8(FP), SI
	MOVQ rows+16(FP), CX
	MOVQ scales+24(FP), DX
	SHLQ $6, CX
	ADDQ SI, CX
	VBROADCASTSS least+36(FP), Y0
	VMOVAPS Y0, Y1
	VMOVAPS Y0, Y2
	VMOVAPS Y0, Y3
	MOVQ SI, AX

squares:
	VMOVUPS (AX), Y4
	VMOVUPS 32(AX), Y5
	VMOVUPS 64(AX), Y6
	VMOVUPS 96(AX), Y7
	VFMADD231PS Y4, Y4, Y0
	VFMADD231PS Y5, Y5, Y1
	VFMADD231PS Y6, Y6, Y2
	VFMADD231PS Y7, Y7, Y3
	ADDQ $128, AX
	CMPQ AX, CX
	JB   squares

	VBROADCASTSS norm+32(FP), Y8
	VADDPS  Y2, Y0, Y0
	VADDPS  Y3, Y1, Y1
	VSQRTPS Y0, Y0
	VSQRTPS Y1, Y1
	VDIVPS  Y8, Y0, Y2
	VDIVPS  Y8, Y1, Y3
	VMOVUPS Y2, (DX)
	VMOVUPS Y3, 32(DX)
	VDIVPS  Y0, Y8, Y0
	VDIVPS  Y1, Y8, Y1

#define PAIR(at, scale) \
	VMULPS    at(SI), scale, Y4      \
	VMULPS    (64+at)(SI), scale, Y5 \
	VCVTPS2DQ Y4, Y4                 \
	VCVTPS2DQ Y5, Y5                 \
	VPSLLD    $16, Y5, Y5            \
	VPBLENDW  $0xAA, Y5, Y4, Y4      \
	VMOVDQU   Y4, at(DI)

convert:
	PAIR(0, Y0)
	PAIR(32, Y1)
	ADDQ $128, SI
	ADDQ $64, DI
	CMPQ SI, CX
	JB   convert
	VZEROUPPER
	RET

#define ROW(weights, left, right) \
	VPBROADCASTD weights, Y14      \
	VPMADDWD     Y14, Y12, Y15     \
	VPMADDWD     Y14, Y13, Y14     \
	VPADDD       Y15, left, left   \
	VPADDD       Y14, right, right

#define STEP(n) \
	VMOVDQU (64*n)(BX), Y12       \
	VMOVDQU (64*n+32)(BX), Y13    \
	ROW((4*n)(SI), Y0, Y1)        \
	ROW((4*n)(SI)(R8*1), Y2, Y3)  \
	ROW((4*n)(SI)(R8*2), Y4, Y5)  \
	ROW((4*n)(DI), Y6, Y7)        \
	ROW((4*n)(DI)(R8*1), Y8, Y9)  \
	ROW((4*n)(DI)(R8*2), Y10, Y11)

#define FINISH(n, left, right) \
	VBROADCASTSS (4*n)(AX), Y14   \
	VBROADCASTSS (4*n)(BX), Y15   \
	VCVTDQ2PS    left, left       \
	VCVTDQ2PS    right, right     \
	VMULPS       Y12, left, left  \
	VMULPS       Y13, right, right \
	VFMADD213PS  Y15, Y14, left   \
	VFMADD213PS  Y15, Y14, right  \
	VMOVUPS      left, (DI)       \
	VMOVUPS      right, 32(DI)    \
	LEAQ         (DI)(DX*4), DI

// func mulIntegerTile(out *float32, outStride int, a, in *int16, depth int, rowScales *float32, laneScales *[16]float32, bias *float32)
TEXT ·mulIntegerTile(SB), NOSPLIT, $0-64
	MOVQ a+16(FP), SI
	MOVQ in+24(FP), BX
	MOVQ depth+32(FP), CX
	LEAQ (CX)(CX*1), R8
	LEAQ (R8)(R8*2), AX
	LEAQ (SI)(AX*1), DI
	LEAQ (DI)(AX*1), R9 // the next tile's weights
	VPXOR Y0, Y0, Y0
	VPXOR Y1, Y1, Y1
	VPXOR Y2, Y2, Y2
	VPXOR Y3, Y3, Y3
	VPXOR Y4, Y4, Y4
	VPXOR Y5, Y5, Y5
	VPXOR Y6, Y6, Y6
	VPXOR Y7, Y7, Y7
	VPXOR Y8, Y8, Y8
	VPXOR Y9, Y9, Y9
	VPXOR Y10, Y10, Y10
	VPXOR Y11, Y11, Y11
	PCALIGN $64

loop:
	PREFETCHT0 (R9)
	STEP(0)
	STEP(1)
	PREFETCHT0 48(R9)
	STEP(2)
	STEP(3)
	ADDQ $96, R9
	ADDQ $16, SI
	ADDQ $16, DI
	ADDQ $256, BX
	SUBQ $8, CX
	JNZ  loop

	MOVQ laneScales+48(FP), AX
	VMOVUPS (AX), Y12
	VMOVUPS 32(AX), Y13
	MOVQ out+0(FP), DI
	MOVQ outStride+8(FP), DX
	MOVQ rowScales+40(FP), AX
	MOVQ bias+56(FP), BX
	FINISH(0, Y0, Y1)
	FINISH(1, Y2, Y3)
	FINISH(2, Y4, Y5)
	FINISH(3, Y6, Y7)
	FINISH(4, Y8, Y9)
	FINISH(5, Y10, Y11)
	VZEROUPPER
	RET
