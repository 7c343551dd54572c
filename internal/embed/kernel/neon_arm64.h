// Go's assembler lacks most of NEON's arithmetic. These take register numbers, the result
// first, and work on four lanes of 32 bits.
#define OP(code, d, n, m) WORD $(code | (m)<<16 | (n)<<5 | (d))
#define ADD4(d, n, m)     OP(0x4E20D400, d, n, m) // FADD
#define SUB4(d, n, m)     OP(0x4EA0D400, d, n, m) // FSUB
#define MUL4(d, n, m)     OP(0x6E20DC00, d, n, m) // FMUL
#define DIV4(d, n, m)     OP(0x6E20FC00, d, n, m) // FDIV
#define MAX4(d, n, m)     OP(0x4E20F400, d, n, m) // FMAX
#define MIN4(d, n, m)     OP(0x4EA0F400, d, n, m) // FMIN
#define MLA4(d, n, m)     OP(0x4E20CC00, d, n, m) // FMLA
#define MLA1(d, n, m)     OP(0x4F801000, d, n, m) // FMLA by m's first lane
#define ABS4(d, n)        OP(0x4EA0F800, d, n, 0) // FABS
#define SQRT4(d, n)       OP(0x6EA1F800, d, n, 0) // FSQRT
#define ROUND4(d, n)      OP(0x4E21A800, d, n, 0) // FCVTNS
#define FLOAT4(d, n)      OP(0x4E21D800, d, n, 0) // SCVTF
#define MOVE4(d, n)       OP(0x4EA01C00, d, n, n) // ORR
#define ZERO4(d)          OP(0x6E201C00, d, d, d) // EOR
#define INTADD4(d, n, m)  OP(0x4EA08400, d, n, m) // ADD
#define EXPONENT4(d, n)   OP(0x4F375400, d, n, 0) // SHL by 23
#define WIDEN_LOW(d, n)   OP(0x0F08A400, d, n, 0) // SXTL, from bytes
#define WIDEN_HIGH(d, n)  OP(0x4F08A400, d, n, 0) // SXTL2
#define MLA_LOW(d, n, m)  OP(0x0E608000, d, n, m) // SMLAL, from 16 bits
#define MLA_HIGH(d, n, m) OP(0x4E608000, d, n, m) // SMLAL2

// A row of a panel is four registers. These apply an operation to rows, or to a row and one register.
#define ROW1(op, d)          op(d); op(d+1); op(d+2); op(d+3)
#define ROW2(op, d, n)       op(d, n); op(d+1, n+1); op(d+2, n+2); op(d+3, n+3)
#define ROW3(op, d, n, m)    op(d, n, m); op(d+1, n+1, m+1); op(d+2, n+2, m+2); op(d+3, n+3, m+3)
#define ROW_BY(op, d, n, m)  op(d, n, m); op(d+1, n+1, m); op(d+2, n+2, m); op(d+3, n+3, m)
#define SPREAD(d, n)         MOVE4(d, n); MOVE4(d+1, n); MOVE4(d+2, n); MOVE4(d+3, n)

#define X_ROW [V0.S4, V1.S4, V2.S4, V3.S4]
#define Y_ROW [V4.S4, V5.S4, V6.S4, V7.S4]
