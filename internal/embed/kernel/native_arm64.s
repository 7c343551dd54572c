#include "textflag.h"
#include "neon_arm64.h"

#define START(sums) \
	VLD1R.P 4(R7), [V4.S4] \
	SPREAD(sums, 4)

// func mulTile(out *float32, outStride int, a *float32, rowStride, depthStride int, in *float32, depth int, bias *float32)
TEXT ·mulTile(SB), NOSPLIT, $0-64
	MOVD out+0(FP), R0
	MOVD outStride+8(FP), R1
	MOVD a+16(FP), R2
	MOVD rowStride+24(FP), R3
	MOVD depthStride+32(FP), R4
	MOVD in+40(FP), R5
	MOVD depth+48(FP), R6
	MOVD bias+56(FP), R7
	LSL  $2, R1
	LSL  $2, R3
	ADD  R3, R3, R8 // the offsets of rows 2 to 5
	ADD  R3, R8, R9
	ADD  R3, R9, R10
	ADD  R3, R10, R11
	START(8)
	START(12)
	START(16)
	START(20)
	START(24)
	START(28)

loop:
	VLD1.P 64(R5), X_ROW
	FMOVS (R2), F4
	FMOVS (R2)(R3), F5
	FMOVS (R2)(R8), F6
	FMOVS (R2)(R9), F7
	ROW_BY(MLA1, 8, 0, 4)
	ROW_BY(MLA1, 12, 0, 5)
	FMOVS (R2)(R10), F4
	FMOVS (R2)(R11), F5
	ROW_BY(MLA1, 16, 0, 6)
	ROW_BY(MLA1, 20, 0, 7)
	ROW_BY(MLA1, 24, 0, 4)
	ROW_BY(MLA1, 28, 0, 5)
	ADD  R4<<2, R2
	SUBS $1, R6
	BNE  loop

	VST1.P [V8.S4, V9.S4, V10.S4, V11.S4], (R0)(R1)
	VST1.P [V12.S4, V13.S4, V14.S4, V15.S4], (R0)(R1)
	VST1.P [V16.S4, V17.S4, V18.S4, V19.S4], (R0)(R1)
	VST1.P [V20.S4, V21.S4, V22.S4, V23.S4], (R0)(R1)
	VST1.P [V24.S4, V25.S4, V26.S4, V27.S4], (R0)(R1)
	VST1   [V28.S4, V29.S4, V30.S4, V31.S4], (R0)
	RET

// A pass over the panel at R0, of R1 rows, walks it with R2 and counts in R3.
#define FIRST_ROW \
	MOVD R0, R2 \
	MOVD R1, R3

#define NEXT_ROW(row, label) \
	VST1.P row, 64(R2) \
	SUBS   $1, R3      \
	BNE    label

// func addNorm(x, y, gain, bias *float32, rows int, share, epsilon float32)
TEXT ·addNorm(SB), NOSPLIT, $0-48
	MOVD  x+0(FP), R0
	MOVD  y+8(FP), R4
	MOVD  gain+16(FP), R5
	MOVD  bias+24(FP), R6
	MOVD  rows+32(FP), R1
	FMOVS share+40(FP), F20
	FMOVS epsilon+44(FP), F21
	VDUP  V20.S[0], V20.S4
	VDUP  V21.S[0], V21.S4
	ROW1(ZERO4, 8)
	ROW1(ZERO4, 12)
	FIRST_ROW

means:
	VLD1   (R2), X_ROW
	VLD1.P 64(R4), Y_ROW
	ROW3(ADD4, 0, 0, 4)
	ROW_BY(MLA4, 8, 0, 20)
	NEXT_ROW(X_ROW, means)
	FIRST_ROW

squares:
	VLD1 (R2), X_ROW
	ROW3(SUB4, 0, 0, 8)
	ROW3(MLA4, 12, 0, 0)
	NEXT_ROW(X_ROW, squares)
	ROW_BY(MUL4, 12, 12, 20)
	ROW_BY(ADD4, 12, 12, 21)
	ROW2(SQRT4, 12, 12)
	ROW3(DIV4, 8, 12, 12) // 1
	ROW3(DIV4, 12, 8, 12)
	FIRST_ROW

scale:
	VLD1    (R2), X_ROW
	VLD1R.P 4(R5), [V20.S4]
	VLD1R.P 4(R6), [V21.S4]
	ROW3(MUL4, 0, 0, 12)
	ROW_BY(MUL4, 0, 0, 20)
	ROW_BY(ADD4, 0, 0, 21)
	NEXT_ROW(X_ROW, scale)
	RET

// TERM is a step of Horner's rule for the row at V0, with the next term at R5.
#define TERM(sum, before) \
	VLD1R.P 4(R5), [V31.S4] \
	SPREAD(sum, 31)         \
	ROW3(MLA4, sum, before, 0)

#define FIRST_TERM(sum) \
	MOVD    R4, R5          \
	VLD1R.P 4(R5), [V31.S4] \
	SPREAD(sum, 31)

// func gelu(x *float32, rows int, terms *[14]float32)
TEXT ·gelu(SB), NOSPLIT, $0-24
	MOVD x+0(FP), R2
	MOVD rows+8(FP), R3
	MOVD terms+16(FP), R4
	VLD1R.P 4(R4), [V20.S4]
	VLD1R.P 4(R4), [V21.S4]
	ZERO4(22)

loop:
	VLD1 (R2), Y_ROW
	ROW2(ABS4, 0, 4)
	ROW_BY(MUL4, 0, 0, 20)
	ROW_BY(SUB4, 0, 0, 21)
	ROW_BY(MIN4, 0, 0, 21)
	ROW_BY(MAX4, 4, 4, 22)
	FIRST_TERM(8)
	TERM(12, 8)
	TERM(8, 12)
	TERM(12, 8)
	TERM(8, 12)
	TERM(12, 8)
	TERM(8, 12)
	TERM(12, 8)
	TERM(8, 12)
	TERM(12, 8)
	TERM(8, 12)
	TERM(12, 8)
	ROW3(SUB4, 4, 4, 12)
	NEXT_ROW(Y_ROW, loop)
	RET

// func softmax(x *float32, rows int, scale float32, terms *[7]float32)
TEXT ·softmax(SB), NOSPLIT, $0-32
	MOVD  x+0(FP), R0
	MOVD  rows+8(FP), R1
	MOVD  terms+24(FP), R4
	FMOVS scale+16(FP), F24
	VDUP  V24.S[0], V24.S4
	VLD1R.P 4(R4), [V25.S4]
	VLD1 (R0), [V16.S4, V17.S4, V18.S4, V19.S4]
	FIRST_ROW

most:
	VLD1.P 64(R2), X_ROW
	ROW3(MAX4, 16, 16, 0)
	SUBS $1, R3
	BNE  most
	ROW1(ZERO4, 20)
	FIRST_ROW

// The power is split into a whole number, which is added to the result's exponent, and a fraction.
powers:
	VLD1 (R2), X_ROW
	ROW3(SUB4, 0, 0, 16)
	ROW_BY(MUL4, 0, 0, 24)
	ROW_BY(MAX4, 0, 0, 25)
	ROW2(ROUND4, 4, 0)
	ROW2(FLOAT4, 8, 4)
	ROW3(SUB4, 0, 0, 8)
	ROW2(EXPONENT4, 4, 4)
	FIRST_TERM(8)
	TERM(12, 8)
	TERM(8, 12)
	TERM(12, 8)
	TERM(8, 12)
	TERM(12, 8)
	ROW3(INTADD4, 0, 12, 4)
	ROW3(ADD4, 20, 20, 0)
	NEXT_ROW(X_ROW, powers)
	ROW3(DIV4, 8, 20, 20) // 1
	ROW3(DIV4, 20, 8, 20)
	FIRST_ROW

divide:
	VLD1 (R2), X_ROW
	ROW3(MUL4, 0, 0, 20)
	NEXT_ROW(X_ROW, divide)
	RET

// func dot(query *int16, vector *byte, rows int) int32
TEXT ·dot(SB), NOSPLIT, $0-28
	MOVD query+0(FP), R0
	MOVD vector+8(FP), R1
	MOVD rows+16(FP), R2
	ROW1(ZERO4, 8)

loop:
	VLD1.P 32(R0), [V0.H8, V1.H8]
	VLD1.P 16(R1), [V4.B16]
	WIDEN_LOW(2, 4)
	WIDEN_HIGH(3, 4)
	MLA_LOW(8, 0, 2)
	MLA_HIGH(9, 0, 2)
	MLA_LOW(10, 1, 3)
	MLA_HIGH(11, 1, 3)
	SUBS $1, R2
	BNE  loop
	INTADD4(8, 8, 9)
	INTADD4(10, 10, 11)
	INTADD4(8, 8, 10)
	VADDV V8.S4, V8
	VMOV  V8.S[0], R0
	MOVW  R0, ret+24(FP)
	RET
