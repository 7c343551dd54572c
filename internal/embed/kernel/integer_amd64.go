package kernel

import "math"

// AVX2 multiplies 16-bit integers at twice the rate of floats. Bytes would be no faster
// without VNNI, and lose far more.
//
// Each row of weights, and each token, is scaled to a length of integerNorm. No element can
// then overflow 16 bits, nor, by Cauchy-Schwarz, any product 32.
const integerNorm = 32000

type integerMatrix struct {
	data         []int16
	rows, depth  int
	scales, bias []float32
}

// ForBulk returns a faster form of a matrix with a bias and contiguous rows. Making it costs
// as much as some ten products.
func ForBulk(m *Matrix) Multiplier {
	const unrolled = 8
	if !isNative || m.Rows < tileRows || m.Depth%unrolled != 0 {
		return m
	}
	q := &integerMatrix{data: make([]int16, m.Rows*m.Depth), rows: m.Rows, depth: m.Depth, scales: make([]float32, m.Rows), bias: m.Bias[:m.Rows]}
	for row := range m.Rows {
		weights, ints := m.Data[row*m.RowStride:][:m.Depth], q.data[row*m.Depth:][:m.Depth]
		squares := float32(1e-30)
		for _, w := range weights {
			squares += w * w
		}
		q.scales[row] = float32(math.Sqrt(float64(squares))) / integerNorm
		inverse := 1 / q.scales[row]
		for k, w := range weights {
			const offset = 1 << 15 // so that truncating rounds
			ints[k] = int16(int32(w*inverse+(offset+0.5)) - offset)
		}
	}
	return q
}

func (m *integerMatrix) Mul(out []float32, outStride int, in []float32, scratch []int16) {
	_, _, _ = out[(m.rows-1)*outStride+Lanes-1], in[m.depth*Lanes-1], scratch[m.depth*Lanes-1]
	var laneScales [Lanes]float32
	toIntegers(&scratch[0], &in[0], m.depth, &laneScales, integerNorm, 1e-30)
	for next := 0; next < m.rows; next += tileRows {
		row := min(next, m.rows-tileRows)
		mulIntegerTile(&out[row*outStride], outStride, &m.data[row*m.depth], &scratch[0], m.depth, &m.scales[row], &laneScales, &m.bias[row])
	}
}

// toIntegers interleaves each two rows, as VPMADDWD wants them.
//
//go:noescape
func toIntegers(out *int16, in *float32, rows int, scales *[Lanes]float32, norm, least float32)

//go:noescape
func mulIntegerTile(out *float32, outStride int, a, in *int16, depth int, rowScales *float32, laneScales *[Lanes]float32, bias *float32)
