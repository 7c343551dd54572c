//go:build !amd64 && !arm64

package kernel

const isNative, multipliesBytes = false, false

// These are never called, since isNative is false.
var (
	mulTile func(out *float32, outStride int, a *float32, rowStride, depthStride int, in *float32, depth int, bias *float32)
	addNorm func(x, y, gain, bias *float32, rows int, share, epsilon float32)
	gelu    func(x *float32, rows int, terms *[14]float32)
	softmax func(x *float32, rows int, scale float32, terms *[7]float32)
	dot     func(query *int16, vector *byte, rows int) int32

	toBytes     func(out *tokenBlock, in *float32, limits *[3]float32)
	mulByteTile func(out *float32, outStride int, weights *weightBlock, tokens *tokenBlock, blocks int, bias *float32)
)
