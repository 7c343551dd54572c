package embed

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"lore/internal/embed/kernel"
	"lore/internal/embed/safetensors"
)

// A family is a kind of network. They differ in their names, and in how they tell position.
type family struct {
	name, layer                                          string
	query, key, value, mix, mixNorm, widen, narrow, norm string
	start, end                                           tokenName
	hasTokenTypes, hasDistances                          bool
	firstPosition                                        int
}

func familyNamed(name string) (f family, ok bool) {
	f = family{
		name: name, layer: "encoder.layer.", widen: "intermediate.dense", narrow: "output.dense", norm: "output.LayerNorm", start: "[CLS]", end: "[SEP]",
	}
	switch name {
	case "bert", "xlm-roberta":
		f.query, f.key, f.value = "attention.self.query", "attention.self.key", "attention.self.value"
		f.mix, f.mixNorm, f.hasTokenTypes = "attention.output.dense", "attention.output.LayerNorm", true
		if name == "xlm-roberta" {
			f.name, f.start, f.end, f.firstPosition = "roberta", "<s>", "</s>", 2
		}
	case "mpnet":
		f.query, f.key, f.value, f.mix, f.mixNorm = "attention.attn.q", "attention.attn.k", "attention.attn.v", "attention.attn.o", "attention.LayerNorm"
		f.start, f.end, f.hasDistances, f.firstPosition = "<s>", "</s>", true, 2
	case "distilbert":
		f.query, f.key, f.value, f.mix, f.mixNorm = "attention.q_lin", "attention.k_lin", "attention.v_lin", "attention.out_lin", "sa_layer_norm"
		f.layer, f.widen, f.narrow, f.norm = "transformer.layer.", "ffn.lin1", "ffn.lin2", "output_layer_norm"
	default:
		return f, false
	}
	return f, true
}

// A network is a model's weights.
type network struct {
	words, positions []float32 // a row for each
	tokenType        []float32 // the first; nil if there are none
	norm             norm
	layers           []layer

	// distances has, for each head, what is added to a score before it is scaled. The index is
	// the query's position less the key's, plus half of the length. It is nil but for MPNet.
	distances [][]float32
}

type norm struct{ gain, bias []float32 }

type layer struct {
	query, key, value, mix, widen, narrow kernel.Multiplier
	mixNorm, norm                         norm
}

// A weightReader keeps its first error.
type weightReader struct {
	*safetensors.File
	prefix string
	err    error
}

func (r *weightReader) floats(name string, shape ...int) []float32 {
	older := strings.NewReplacer("LayerNorm.weight", "LayerNorm.gamma", "LayerNorm.bias", "LayerNorm.beta")
	name = r.prefix + name
	if !r.Has(name) && r.Has(older.Replace(name)) {
		name = older.Replace(name)
	}
	floats, err := r.Floats(name, shape...)
	r.err = cmp.Or(r.err, err)
	return floats
}

func (r *weightReader) norm(name string, width int) norm {
	return norm{r.floats(name+".weight", width), r.floats(name+".bias", width)}
}

func (r *weightReader) matrix(name string, rows, depth int) *kernel.Matrix {
	return &kernel.Matrix{Data: r.floats(name+".weight", rows, depth), Bias: r.floats(name+".bias", rows), Rows: rows, Depth: depth, RowStride: depth, DepthStride: 1}
}

func readNetwork(file *safetensors.File, s shape) (*network, error) {
	const words = "embeddings.word_embeddings.weight"
	r, f := &weightReader{File: file}, s.family
	if file.Has(f.name + "." + words) { // it was saved with a head for some task
		r.prefix = f.name + "."
	}
	n := &network{
		words: r.floats(words, s.words, s.width), positions: r.floats("embeddings.position_embeddings.weight", s.positions, s.width),
		norm: r.norm("embeddings.LayerNorm", s.width),
	}
	if f.hasTokenTypes {
		n.tokenType = r.floats("embeddings.token_type_embeddings.weight", s.tokenTypes, s.width)
	}
	for i := 0; i < s.layers && r.err == nil; i++ {
		in := fmt.Sprintf("%s%d.", f.layer, i)
		square := func(name string) *kernel.Matrix { return r.matrix(in+name, s.width, s.width) }
		n.layers = append(n.layers, layer{
			square(f.query), square(f.key), square(f.value), square(f.mix), r.matrix(in+f.widen, s.inner, s.width), r.matrix(in+f.narrow, s.width, s.inner),
			r.norm(in+f.mixNorm, s.width), r.norm(in+f.norm, s.width),
		})
	}
	if f.hasDistances {
		buckets := r.floats("encoder.relative_attention_bias.weight", distanceBuckets, s.heads)
		if r.err == nil {
			n.distances = spreadBuckets(buckets, s)
		}
	}
	return n, r.err
}

const distanceBuckets = 32

// spreadBuckets follows MPNet: half of the buckets for each direction, and of those half for
// the nearest distances, one each, and half on a logarithmic scale up to 128.
func spreadBuckets(buckets []float32, s shape) [][]float32 {
	const half, exact, farthest = distanceBuckets / 2, distanceBuckets / 4, 128
	reach, distances := s.positions+kernel.Lanes, make([][]float32, s.heads)
	for distance := -reach; distance < reach; distance++ {
		bucket := max(distance, -distance)
		if bucket >= exact {
			bucket = min(half-1, exact+int(math.Log2(float64(bucket)/exact)/math.Log2(farthest/exact)*(half-exact)))
		}
		if distance < 0 {
			bucket += half
		}
		for head := range distances {
			distances[head] = append(distances[head], buckets[bucket*s.heads+head]*float32(math.Sqrt(float64(s.width/s.heads))))
		}
	}
	return distances
}

// mark tells one trained network from another.
func (n *network) mark() uint64 {
	return uint64(math.Float32bits(n.norm.gain[0]))<<32 | uint64(math.Float32bits(n.norm.bias[0]))
}

func (n *network) forBulk() *network {
	bulk := *n
	bulk.layers = slices.Clone(n.layers)
	for i := range bulk.layers {
		l := &bulk.layers[i]
		for _, m := range []*kernel.Multiplier{&l.query, &l.key, &l.value, &l.mix, &l.widen, &l.narrow} {
			*m = kernel.ForBulk((*m).(*kernel.Matrix))
		}
	}
	return &bulk
}
