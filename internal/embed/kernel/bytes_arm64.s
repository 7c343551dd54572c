#include "textflag.h"
#include "neon_arm64.h"

#define DOT_BY(d, n, m)    OP(0x4F80E000, d, n, m) // SDOT by m's first four bytes
#define INSERT8(d, n)      OP(0x6F285400, d, n, 0) // SLI by 8
#define INSERT16(d, n)     OP(0x6F305400, d, n, 0) // SLI by 16
#define INSERT24(d, n)     OP(0x6F385400, d, n, 0) // SLI by 24
#define MUL1(d, n, m)      OP(0x4F809000, d, n, m) // FMUL by m's first lane

#define MEASURE(squares) \
	VLD1.P 64(R2), X_ROW      \
	ROW3(MLA4, squares, 0, 0) \
	ROW2(ABS4, 0, 0)          \
	ROW3(MAX4, 16, 16, 0)

#define ROUND(into) \
	VLD1.P 64(R2), X_ROW \
	ROW3(MUL4, 0, 0, 12) \
	ROW2(ROUND4, into, 0)

// SDOT takes signed bytes on both sides, so here tokens have no offset, and sums start from nothing.
//
// func toBytes(out *tokenBlock, in *float32, limits *[3]float32)
TEXT ·toBytes(SB), NOSPLIT, $0-24
	MOVD out+0(FP), R0
	MOVD in+8(FP), R1
	MOVD limits+16(FP), R4
	VLD1R.P 4(R4), [V20.S4]
	VLD1R.P 4(R4), [V21.S4]
	VLD1R.P 4(R4), [V22.S4]
	ROW1(ZERO4, 8)
	ROW1(ZERO4, 12)
	ROW1(ZERO4, 16)
	MOVD R1, R2
	MOVD $32, R3

measure:
	MEASURE(8)
	MEASURE(8)
	MEASURE(12)
	MEASURE(12)
	SUBS $1, R3
	BNE  measure
	ROW3(MAX4, 8, 8, 12)
	ROW2(SQRT4, 8, 8)
	ROW_BY(DIV4, 8, 8, 21)
	ROW_BY(DIV4, 16, 16, 20)
	ROW3(MAX4, 8, 8, 16)
	ROW_BY(MAX4, 8, 8, 22)
	VST1.P [V8.S4, V9.S4, V10.S4, V11.S4], 64(R0)
	ROW3(DIV4, 12, 8, 8) // 1
	ROW3(DIV4, 12, 12, 8)
	MOVD R1, R2
	MOVD $32, R3

convert:
	ROUND(4)
	ROUND(0)
	ROW2(INSERT8, 4, 0)
	ROUND(0)
	ROW2(INSERT16, 4, 0)
	ROUND(0)
	ROW2(INSERT24, 4, 0)
	VST1.P Y_ROW, 64(R0)
	SUBS $1, R3
	BNE  convert
	RET

#define EACH_ROW(op) op(8); op(12); op(16); op(20); op(24); op(28)

#define BIAS(sums) \
	VLD1R.P 4(R5), [V4.S4] \
	SPREAD(0, 4)           \
	VST1.P X_ROW, (R6)(R1)

#define START(sums) ROW1(ZERO4, sums)

#define STEP(sums) \
	FMOVS.P 4(R2), F4 \
	ROW_BY(DOT_BY, sums, 0, 4)

#define FINISH(sums) \
	VLD1 (R8), X_ROW            \
	FMOVS.P 4(R7), F4           \
	ROW_BY(MUL1, 0, 0, 4)       \
	ROW2(FLOAT4, sums, sums)    \
	VLD1 (R6), Y_ROW            \
	ROW3(MLA4, 4, sums, 0)      \
	VST1.P Y_ROW, (R6)(R1)

// func mulByteTile(out *float32, outStride int, weights *weightBlock, tokens *tokenBlock, blocks int, bias *float32)
TEXT ·mulByteTile(SB), NOSPLIT, $0-48
	MOVD out+0(FP), R0
	MOVD outStride+8(FP), R1
	MOVD weights+16(FP), R2
	MOVD tokens+24(FP), R3
	MOVD blocks+32(FP), R4
	MOVD bias+40(FP), R5
	LSL  $2, R1
	MOVD R0, R6
	EACH_ROW(BIAS)

block:
	EACH_ROW(START)
	ADD  $24, R2, R7 // the scales of the rows
	MOVD R3, R8      // and of the tokens
	ADD  $48, R2
	ADD  $64, R3
	MOVD $32, R9

steps:
	VLD1.P 64(R3), X_ROW
	EACH_ROW(STEP)
	SUBS $1, R9
	BNE  steps
	MOVD R0, R6
	EACH_ROW(FINISH)
	SUBS $1, R4
	BNE  block
	RET
