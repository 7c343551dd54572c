package kernel

import "math"

const log2e = math.Log2E

// GELU(x) is max(x, 0) - t·Φ(-t) for t = |x|. That last part is a Chebyshev fit in
// u = min(t/2.5 - 1, 1): first the two constants of u, then the terms from the highest power.
var geluTerms = [14]float32{
	0.4, 1,
	0.0488959297, -0.0708195331, -0.148040775, 0.320871168, 0.015243674, -0.478155736,
	0.437078489, -0.0203424841, -0.259229363, 0.232920948, -0.0939414, 0.0155219048,
}

// exp2Terms has the lowest power that a softmax need tell from nothing, then a fit of 2^f
// for |f| <= 1/2, from the highest power.
var exp2Terms = [7]float32{-60, 0.00132669704, 0.00967545975, 0.0555074262, 0.240221218, 0.693146949, 1.00000007}

func (m *Matrix) mulPortable(out []float32, outStride int, in []float32) {
	const width = 8 // sums that fit in registers
	for row := range m.Rows {
		var bias float32
		if m.Bias != nil {
			bias = m.Bias[row]
		}
		for lane := 0; lane < Lanes; lane += width {
			s0, s1, s2, s3, s4, s5, s6, s7 := bias, bias, bias, bias, bias, bias, bias, bias
			for k := range m.Depth {
				w, x := m.Data[row*m.RowStride+k*m.DepthStride], (*[width]float32)(in[k*Lanes+lane:])
				s0, s1, s2, s3 = s0+w*x[0], s1+w*x[1], s2+w*x[2], s3+w*x[3]
				s4, s5, s6, s7 = s4+w*x[4], s5+w*x[5], s6+w*x[6], s7+w*x[7]
			}
			*(*[width]float32)(out[row*outStride+lane:]) = [width]float32{s0, s1, s2, s3, s4, s5, s6, s7}
		}
	}
}

func addNormPortable(x, y, gain, bias []float32, epsilon float32) {
	var mean, variance [Lanes]float32
	share := 1 / float32(len(gain))
	for i := range x {
		x[i] += y[i]
		mean[i%Lanes] += x[i] * share
	}
	for i := range x {
		x[i] -= mean[i%Lanes]
		variance[i%Lanes] += x[i] * x[i] * share
	}
	for i := range x {
		x[i] = x[i]/float32(math.Sqrt(float64(variance[i%Lanes]+epsilon)))*gain[i/Lanes] + bias[i/Lanes]
	}
}

func geluPortable(x []float32) {
	for i, v := range x {
		x[i] = v * float32(1+math.Erf(float64(v)/math.Sqrt2)) / 2
	}
}

func softmaxPortable(x []float32, scale float32) {
	most, sum := [Lanes]float32(x), [Lanes]float32{}
	for i, v := range x {
		most[i%Lanes] = max(most[i%Lanes], v)
	}
	for i, v := range x {
		x[i] = float32(math.Exp(float64((v - most[i%Lanes]) * scale)))
		sum[i%Lanes] += x[i]
	}
	for i := range x {
		x[i] /= sum[i%Lanes]
	}
}

func dotPortable(query []int16, vector []byte) (sum int32) {
	for i, v := range vector {
		sum += int32(query[i]) * int32(int8(v))
	}
	return sum
}
