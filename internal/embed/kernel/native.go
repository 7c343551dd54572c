//go:build amd64 || arm64

package kernel

//go:noescape
func mulTile(out *float32, outStride int, a *float32, rowStride, depthStride int, in *float32, depth int, bias *float32)

//go:noescape
func addNorm(x, y, gain, bias *float32, rows int, share, epsilon float32)

//go:noescape
func gelu(x *float32, rows int, terms *[14]float32)

//go:noescape
func softmax(x *float32, rows int, scale float32, terms *[7]float32)

//go:noescape
func dot(query *int16, vector *byte, rows int) int32

//go:noescape
func toBytes(out *tokenBlock, in *float32, limits *[3]float32)

//go:noescape
func mulByteTile(out *float32, outStride int, weights *weightBlock, tokens *tokenBlock, blocks int, bias *float32)
