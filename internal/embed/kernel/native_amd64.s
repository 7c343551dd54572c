#include "textflag.h"

// A row of a panel is two registers, called left and right.

#define START(n, left, right) \
	VBROADCASTSS (4*n)(AX), left \
	VMOVAPS      left, right

#define ROW(weight, left, right) \
	VBROADCASTSS weight, Y14     \
	VFMADD231PS  Y14, Y12, left  \
	VFMADD231PS  Y14, Y13, right

#define STORE(left, right) \
	VMOVUPS left, (DI)    \
	VMOVUPS right, 32(DI) \
	LEAQ    (DI)(DX*4), DI

// func mulTile(out *float32, outStride int, a *float32, rowStride, depthStride int, in *float32, depth int, bias *float32)
TEXT ·mulTile(SB), NOSPLIT, $0-64
	MOVQ bias+56(FP), AX
	START(0, Y0, Y1)
	START(1, Y2, Y3)
	START(2, Y4, Y5)
	START(3, Y6, Y7)
	START(4, Y8, Y9)
	START(5, Y10, Y11)
	MOVQ a+16(FP), SI
	MOVQ rowStride+24(FP), R8
	MOVQ depthStride+32(FP), R9
	MOVQ in+40(FP), BX
	MOVQ depth+48(FP), CX
	SHLQ $2, R8
	SHLQ $2, R9
	LEAQ (R8)(R8*2), AX
	LEAQ (SI)(AX*1), DI
	LEAQ (DI)(AX*1), R10 // the next tile's weights, if rows are contiguous
	PCALIGN $64

loop:
	PREFETCHT0 (R10)
	VMOVUPS (BX), Y12
	VMOVUPS 32(BX), Y13
	ROW((SI), Y0, Y1)
	ROW((SI)(R8*1), Y2, Y3)
	ROW((SI)(R8*2), Y4, Y5)
	ROW((DI), Y6, Y7)
	ROW((DI)(R8*1), Y8, Y9)
	ROW((DI)(R8*2), Y10, Y11)
	ADDQ R9, SI
	ADDQ R9, DI
	ADDQ $24, R10
	ADDQ $64, BX
	DECQ CX
	JNZ  loop

	MOVQ out+0(FP), DI
	MOVQ outStride+8(FP), DX
	STORE(Y0, Y1)
	STORE(Y2, Y3)
	STORE(Y4, Y5)
	STORE(Y6, Y7)
	STORE(Y8, Y9)
	STORE(Y10, Y11)
	VZEROUPPER
	RET

// The passes over a panel count its bytes in AX, up to CX.
#define NEXT_ROW(label) \
	ADDQ $64, AX \
	CMPQ AX, CX  \
	JB   label

// func addNorm(x, y, gain, bias *float32, rows int, share, epsilon float32)
TEXT ·addNorm(SB), NOSPLIT, $0-48
	MOVQ x+0(FP), DI
	MOVQ y+8(FP), SI
	MOVQ gain+16(FP), R8
	MOVQ bias+24(FP), R9
	MOVQ rows+32(FP), CX
	SHLQ $6, CX
	VBROADCASTSS share+40(FP), Y8
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	XORQ AX, AX

#define MEAN(at, mean) \
	VMOVUPS at(DI)(AX*1), Y4     \
	VADDPS  at(SI)(AX*1), Y4, Y4 \
	VMOVUPS Y4, at(DI)(AX*1)     \
	VFMADD231PS Y8, Y4, mean

means:
	MEAN(0, Y0)
	MEAN(32, Y1)
	NEXT_ROW(means)
	VXORPS Y2, Y2, Y2
	VXORPS Y3, Y3, Y3
	XORQ AX, AX

#define SQUARE(at, mean, sum) \
	VMOVUPS at(DI)(AX*1), Y4 \
	VSUBPS  mean, Y4, Y4     \
	VMOVUPS Y4, at(DI)(AX*1) \
	VFMADD231PS Y4, Y4, sum

squares:
	SQUARE(0, Y0, Y2)
	SQUARE(32, Y1, Y3)
	NEXT_ROW(squares)
	VBROADCASTSS epsilon+44(FP), Y9
	VFMADD213PS Y9, Y8, Y2
	VFMADD213PS Y9, Y8, Y3
	VSQRTPS Y2, Y2
	VSQRTPS Y3, Y3
	VDIVPS  Y8, Y8, Y8 // 1
	VDIVPS  Y2, Y8, Y2
	VDIVPS  Y3, Y8, Y3
	XORQ AX, AX

#define SCALE(at, by) \
	VMULPS      at(DI)(AX*1), by, Y4 \
	VFMADD213PS Y7, Y6, Y4           \
	VMOVUPS     Y4, at(DI)(AX*1)

scale:
	VBROADCASTSS (R8), Y6
	VBROADCASTSS (R9), Y7
	SCALE(0, Y2)
	SCALE(32, Y3)
	ADDQ $4, R8
	ADDQ $4, R9
	NEXT_ROW(scale)
	VZEROUPPER
	RET

// TERM is a step of Horner's rule: Y2 and Y3 are the sums for Y0 and Y1.
#define TERM(n) \
	VBROADCASTSS (4*n)(BX), Y6 \
	VFMADD213PS  Y6, Y0, Y2    \
	VFMADD213PS  Y6, Y1, Y3

// func gelu(x *float32, rows int, terms *[14]float32)
TEXT ·gelu(SB), NOSPLIT, $0-24
	MOVQ x+0(FP), DI
	MOVQ rows+8(FP), CX
	MOVQ terms+16(FP), BX
	SHLQ $6, CX
	VBROADCASTSS (BX), Y8
	VBROADCASTSS 4(BX), Y9
	VXORPS Y10, Y10, Y10
	XORQ AX, AX

#define SPLIT(at, u, positive) \
	VMOVUPS     at(DI)(AX*1), positive \
	VSUBPS      positive, Y10, u       \
	VMAXPS      positive, u, u         \
	VFMSUB213PS Y9, Y8, u              \
	VMINPS      Y9, u, u               \
	VMAXPS      positive, Y10, positive

loop:
	SPLIT(0, Y0, Y4)
	SPLIT(32, Y1, Y5)
	VBROADCASTSS 8(BX), Y2
	VMOVAPS Y2, Y3
	TERM(3)
	TERM(4)
	TERM(5)
	TERM(6)
	TERM(7)
	TERM(8)
	TERM(9)
	TERM(10)
	TERM(11)
	TERM(12)
	TERM(13)
	VSUBPS  Y2, Y4, Y4
	VSUBPS  Y3, Y5, Y5
	VMOVUPS Y4, (DI)(AX*1)
	VMOVUPS Y5, 32(DI)(AX*1)
	NEXT_ROW(loop)
	VZEROUPPER
	RET

// func softmax(x *float32, rows int, scale float32, terms *[7]float32)
TEXT ·softmax(SB), NOSPLIT, $0-32
	MOVQ x+0(FP), DI
	MOVQ rows+8(FP), CX
	MOVQ terms+24(FP), BX
	SHLQ $6, CX
	VMOVUPS (DI), Y8
	VMOVUPS 32(DI), Y9
	XORQ AX, AX

most:
	VMAXPS (DI)(AX*1), Y8, Y8
	VMAXPS 32(DI)(AX*1), Y9, Y9
	NEXT_ROW(most)
	VBROADCASTSS scale+16(FP), Y10
	VBROADCASTSS (BX), Y11
	VXORPS Y12, Y12, Y12
	VXORPS Y13, Y13, Y13
	XORQ AX, AX

// The power is split into a whole number, which is added to the result's exponent, and a fraction.
#define POWER(at, most, fraction, whole) \
	VMOVUPS   at(DI)(AX*1), fraction   \
	VSUBPS    most, fraction, fraction \
	VMULPS    Y10, fraction, fraction  \
	VMAXPS    Y11, fraction, fraction  \
	VCVTPS2DQ fraction, whole          \
	VCVTDQ2PS whole, Y6                \
	VSUBPS    Y6, fraction, fraction   \
	VPSLLD    $23, whole, whole

powers:
	POWER(0, Y8, Y0, Y4)
	POWER(32, Y9, Y1, Y5)
	VBROADCASTSS 4(BX), Y2
	VMOVAPS Y2, Y3
	TERM(2)
	TERM(3)
	TERM(4)
	TERM(5)
	TERM(6)
	VPADDD  Y4, Y2, Y2
	VPADDD  Y5, Y3, Y3
	VADDPS  Y2, Y12, Y12
	VADDPS  Y3, Y13, Y13
	VMOVUPS Y2, (DI)(AX*1)
	VMOVUPS Y3, 32(DI)(AX*1)
	NEXT_ROW(powers)
	VDIVPS Y11, Y11, Y11 // 1
	VDIVPS Y12, Y11, Y12
	VDIVPS Y13, Y11, Y13
	XORQ AX, AX

divide:
	VMULPS  (DI)(AX*1), Y12, Y0
	VMULPS  32(DI)(AX*1), Y13, Y1
	VMOVUPS Y0, (DI)(AX*1)
	VMOVUPS Y1, 32(DI)(AX*1)
	NEXT_ROW(divide)
	VZEROUPPER
	RET

// func dot(query *int16, vector *byte, rows int) int32
TEXT ·dot(SB), NOSPLIT, $0-28
	MOVQ query+0(FP), SI
	MOVQ vector+8(FP), DI
	MOVQ rows+16(FP), CX
	VPXOR Y0, Y0, Y0

loop:
	VPMOVSXBW (DI), Y1
	VPMADDWD  (SI), Y1, Y1
	VPADDD    Y1, Y0, Y0
	ADDQ $32, SI
	ADDQ $16, DI
	DECQ CX
	JNZ  loop
	VEXTRACTI128 $1, Y0, X1
	VPADDD  X1, X0, X0
	VPHADDD X0, X0, X0
	VPHADDD X0, X0, X0
	VMOVD X0, AX
	MOVL  AX, ret+24(FP)
	VZEROUPPER
	RET
