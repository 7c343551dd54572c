package kernel

import (
	"math"
)

// In bulk, weights and tokens are multiplied as bytes: four times as many to an instruction as floats.
//
// Each block of blockDepth features of a row, or of a token, has a scale of its own, so that an outlier
// coarsens only its neighbours. AVX2 can keep up its pace only if it also adds in 16 bits. It takes a
// block in steps of four features, and has one sum for the first two of each step and one for the others.
// The scales keep the length of each such half within halfLength, so by Cauchy-Schwarz no sum overflows.
const (
	blockDepth = 128
	stepDepth  = 4
	halfLength = 177 // rounding adds at most 4, and 181² is under 2¹⁵

	// AVX2 wants one side unsigned, so tokens have this added. Two products must then fit 16 bits too.
	tokenOffset = 128
	mostInPair  = 127 // of the sizes of two neighbouring weights, before rounding

	leastScale = 1e-15
)

// A weightBlock is one block of the rows of a tile. The assembly knows its layout.
type weightBlock struct {
	starts [tileRows][2]int16 // of the two sums, which take tokenOffset off again
	scales [tileRows]float32
	steps  [blockDepth / stepDepth][tileRows][stepDepth]int8
}

// A tokenBlock is one block of the tokens of a panel. Only the assembly writes and reads it.
//
//nolint:unused // the fields give its size and layout
type tokenBlock struct {
	scales [Lanes]float32
	steps  [blockDepth / stepDepth][Lanes][stepDepth]uint8
}

// A Scratch is memory that a [Multiplier] may use. The zero value is ready.
type Scratch struct{ blocks []tokenBlock }

type byteMatrix struct {
	blocks      []weightBlock // tile by tile
	rows, depth int
	bias        []float32
}

// ForBulk returns a faster form of a matrix with a bias and contiguous rows, whose products are right to
// about two parts in a hundred. Making it costs as much as some ten products.
func ForBulk(m *Matrix) Multiplier {
	if !multipliesBytes || m.Rows < tileRows || m.Depth%blockDepth != 0 {
		return m
	}
	return inBytes(m)
}

func inBytes(m *Matrix) *byteMatrix {
	tiles, perTile := (m.Rows+tileRows-1)/tileRows, m.Depth/blockDepth
	b := &byteMatrix{blocks: make([]weightBlock, tiles*perTile), rows: m.Rows, depth: m.Depth, bias: m.Bias[:m.Rows]}
	for i := range b.blocks {
		firstRow := min(i/perTile*tileRows, m.Rows-tileRows) // the last tile may overlap the one before
		for row := range tileRows {
			b.blocks[i].setRow(row, m.Data[(firstRow+row)*m.RowStride+i%perTile*blockDepth:][:blockDepth])
		}
	}
	return b
}

func (b *weightBlock) setRow(row int, weights []float32) {
	var squares [2]float32
	var largestPair float32
	for k := 0; k < blockDepth; k += 2 {
		first, second := weights[k], weights[k+1]
		squares[k/2%2] += first*first + second*second
		largestPair = max(largestPair, abs(first)+abs(second))
	}
	scale := max(leastScale, largestPair/mostInPair, sqrt(max(squares[0], squares[1]))/halfLength)
	b.scales[row] = scale
	for k, weight := range weights {
		rounded := int16(math.RoundToEven(float64(weight / scale)))
		b.steps[k/stepDepth][row][k%stepDepth] = int8(rounded)
		b.starts[row][k/2%2] -= tokenOffset * rounded
	}
}

func abs(x float32) float32  { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// tokenLimits are what the assembly divides a token's largest feature and length by, and its least scale.
var tokenLimits = [3]float32{math.MaxInt8, halfLength, leastScale}

// Mul implements [Multiplier].
func (m *byteMatrix) Mul(out []float32, outStride int, in []float32, scratch *Scratch) {
	_, _ = out[(m.rows-1)*outStride+Lanes-1], in[m.depth*Lanes-1]
	perTile := m.depth / blockDepth
	if len(scratch.blocks) < perTile {
		scratch.blocks = make([]tokenBlock, perTile)
	}
	for i := range perTile {
		toBytes(&scratch.blocks[i], &in[i*blockDepth*Lanes], &tokenLimits)
	}
	for tile := 0; tile*tileRows < m.rows; tile++ {
		row := min(tile*tileRows, m.rows-tileRows)
		mulByteTile(&out[row*outStride], outStride, &m.blocks[tile*perTile], &scratch.blocks[0], perTile, &m.bias[row])
	}
}
