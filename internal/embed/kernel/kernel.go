// Package kernel owns the arithmetic of the encoder and of the vector scan: assembly for
// AVX2 with FMA and for NEON, and the portable code that defines what both must compute.
//
// It is written by hand because the pure-Go libraries are far too slow for a history's worth
// of text; docs/performance.md has the measurement.
//
// # Panels
//
// Activations lie in panels of [Lanes] tokens, one row for each feature, so a vector register
// holds one feature of several tokens. A product then broadcasts single weights, and can read
// them where the model's file has them, with no repacking. Sums over features need no
// horizontal step, and no token's result depends on its neighbours in the panel.
//
// The functions here check bounds; the assembly behind them does not.
package kernel

// Lanes is the number of tokens in a panel.
const Lanes = 16

// tileRows is how many rows of a product the assembly keeps in registers.
const tileRows = 6

// A Matrix has its element (row, k) at Data[row*RowStride+k*DepthStride].
type Matrix struct {
	Data                   []float32
	Rows, Depth            int
	RowStride, DepthStride int
	Bias                   []float32 // for each row; may be nil
}

// A Multiplier is a [Matrix], or what [ForBulk] makes of one.
type Multiplier interface {
	// Mul multiplies a panel of Depth rows. Row r of the result starts at out[r*outStride].
	Mul(out []float32, outStride int, in []float32, scratch *Scratch)
}

// Mul implements [Multiplier], and needs no scratch.
func (m *Matrix) Mul(out []float32, outStride int, in []float32, _ *Scratch) {
	_, _, _ = out[(m.Rows-1)*outStride+Lanes-1], in[m.Depth*Lanes-1], m.Data[(m.Rows-1)*m.RowStride+(m.Depth-1)*m.DepthStride]
	if !isNative || m.Rows < tileRows {
		m.mulPortable(out, outStride, in)
		return
	}
	var noBias [tileRows]float32
	for next := 0; next < m.Rows; next += tileRows {
		row, bias := min(next, m.Rows-tileRows), noBias[:] // the last tile may overlap the one before
		if m.Bias != nil {
			bias = m.Bias[row:][:tileRows]
		}
		mulTile(&out[row*outStride], outStride, &m.Data[row*m.RowStride], m.RowStride, m.DepthStride, &in[0], m.Depth, &bias[0])
	}
}

// AddNorm sets each token of the panel x to the layer norm of x+y.
func AddNorm(x, y, gain, bias []float32, epsilon float32) {
	rows := len(gain)
	x, y, bias = x[:rows*Lanes], y[:rows*Lanes], bias[:rows]
	if isNative {
		addNorm(&x[0], &y[0], &gain[0], &bias[0], rows, 1/float32(rows), epsilon)
	} else {
		addNormPortable(x, y, gain, bias, epsilon)
	}
}

// GELU applies that activation to a panel, to within 2e-5.
func GELU(x []float32) {
	if isNative {
		gelu(&x[0], len(x)/Lanes, &geluTerms)
	} else {
		geluPortable(x)
	}
}

// Softmax sets each token's column of the panel x to the softmax of it times scale.
func Softmax(x []float32, scale float32) {
	if isNative {
		softmax(&x[0], len(x)/Lanes, scale*log2e, &exp2Terms)
	} else {
		softmaxPortable(x, scale)
	}
}

// Dot multiplies a query by a vector of signed bytes, whose length is a multiple of [Lanes].
// The sum must fit its type.
func Dot(query []int16, vector []byte) int32 {
	query = query[:len(vector)]
	if isNative {
		return dot(&query[0], &vector[0], len(vector)/Lanes)
	}
	return dotPortable(query, vector)
}
