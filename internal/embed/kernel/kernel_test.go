package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func normal(r *rand.Rand, n int, spread float64) []float32 {
	x := make([]float32, n)
	for i := range x {
		x[i] = float32(r.NormFloat64() * spread)
	}
	return x
}

func near(t *testing.T, what string, got, want []float32, tolerance float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= tolerance) {
			t.Fatalf("%s: element %d of %d is %v, want %v", what, i, len(want), got[i], want[i])
		}
	}
}

func TestProductsEqualThePortableOnes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		rows, depth, outStride := 1+r.IntN(40), 1+r.IntN(70), Lanes+r.IntN(9)
		m := Matrix{Data: normal(r, (rows+3)*(depth+3), 1), Rows: rows, Depth: depth, RowStride: 1, DepthStride: rows + 3}
		if r.IntN(2) == 0 {
			m.RowStride, m.DepthStride, m.Bias = depth, 1, normal(r, rows, 1)
		}
		in, want := normal(r, depth*Lanes, 1), normal(r, rows*outStride, 1)
		got := slices.Clone(want)
		m.mulPortable(want, outStride, in)
		m.Mul(got, outStride, in, nil)
		near(t, "product", got, want, 1e-4)
	}
}

func TestBulkProductsAreNearThePortableOnes(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	for range 30 {
		rows, depth, outStride := 1+r.IntN(40), blockDepth*(1+r.IntN(4)), Lanes+r.IntN(9)
		m := Matrix{Data: normal(r, rows*depth, 1), Rows: rows, Depth: depth, RowStride: depth, DepthStride: 1, Bias: normal(r, rows, 10)}
		in, want := normal(r, depth*Lanes, 1), normal(r, rows*outStride, 1)
		got := slices.Clone(want)
		m.mulPortable(want, outStride, in)
		ForBulk(&m).Mul(got, outStride, in, new(Scratch))
		near(t, "product", got, want, 0.1*math.Sqrt(float64(depth))) // five times the usual error
	}
}

func TestBulkProductsDoNotOverflow(t *testing.T) {
	const rows, depth = 6, 1536
	m := Matrix{Data: make([]float32, rows*depth), Rows: rows, Depth: depth, RowStride: depth, DepthStride: 1, Bias: make([]float32, rows)}
	in := make([]float32, depth*Lanes)
	for k := range depth { // row 0 is parallel to token 0, and the last tokens and rows are zero
		m.Data[k], in[k*Lanes] = -0.5, 2
	}
	m.Data[depth], in[1] = -30, -50                                         // all of their length in one element
	m.Data[2*depth], m.Data[2*depth+1], in[2], in[Lanes+2] = 30, 30, 20, 20 // and in one pair
	got, want := make([]float32, rows*Lanes), make([]float32, rows*Lanes)
	m.mulPortable(want, Lanes, in)
	ForBulk(&m).Mul(got, Lanes, in, new(Scratch))
	near(t, "product", got, want, 30)
	near(t, "the parallel pair", got[:1], []float32{-depth}, 30)
}

func TestPassesEqualThePortableOnes(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 200 {
		rows, spread := 1+r.IntN(60), []float64{0.1, 3, 200}[r.IntN(3)]
		x, y, gain, bias := normal(r, rows*Lanes, spread), normal(r, rows*Lanes, 1), normal(r, rows, 1), normal(r, rows, 1)
		compare := func(what string, tolerance float64, native, portable func([]float32)) {
			got, want := slices.Clone(x), slices.Clone(x)
			native(got)
			portable(want)
			near(t, what, got, want, tolerance)
		}
		compare("gelu", 5e-5, GELU, geluPortable)
		compare("softmax", 1e-5, func(x []float32) { Softmax(x, 0.2) }, func(x []float32) { softmaxPortable(x, 0.2) })
		compare("norm", 1e-3, func(x []float32) { AddNorm(x, y, gain, bias, 1e-5) }, func(x []float32) { addNormPortable(x, y, gain, bias, 1e-5) })
	}
}

func TestDotEqualsThePortableOne(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for range 200 {
		query := make([]int16, Lanes*(1+r.IntN(30)))
		vector := make([]byte, len(query))
		for i := range query {
			query[i], vector[i] = int16(r.Int()), byte(r.Int())
		}
		if got, want := Dot(query, vector), dotPortable(query, vector); got != want {
			t.Fatalf("got %d, want %d", got, want)
		}
	}
}

func BenchmarkMul(b *testing.B) {
	const rows, depth = 1536, 384
	r := rand.New(rand.NewPCG(4, 4))
	m := &Matrix{Data: normal(r, rows*depth, 1), Rows: rows, Depth: depth, RowStride: depth, DepthStride: 1, Bias: normal(r, rows, 1)}
	in, out, scratch := normal(r, depth*Lanes, 1), make([]float32, rows*Lanes), new(Scratch)
	for name, m := range map[string]Multiplier{"float": m, "bulk": ForBulk(m)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				m.Mul(out, Lanes, in, scratch)
			}
			b.ReportMetric(2*rows*depth*Lanes*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
		})
	}
}
