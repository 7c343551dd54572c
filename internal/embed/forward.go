package embed

import (
	"math"
	"slices"

	"lore/internal/embed/kernel"
)

const lanes = kernel.Lanes

// A workspace is the memory of one forward pass. The passages' tokens lie end to end in panels
// (see kernel), and each panel goes through a whole layer while it is in the nearest cache.
type workspace struct {
	shape
	starts []int // of each passage, and last the number of tokens
	states []float32

	// A row for each feature, across all tokens, so that any passage's are a matrix.
	keys, values []float32
	stride       int

	// One panel each.
	queries, attended, shared, update, widened, scores []float32
	scratch                                            *kernel.Scratch
}

func newWorkspace(s shape) *workspace {
	panel := func(rows int) []float32 { return make([]float32, rows*lanes) }
	return &workspace{
		shape: s, queries: panel(s.width), attended: panel(s.width), shared: panel(s.width), update: panel(s.width),
		widened: panel(s.inner), scores: panel(s.positions), scratch: new(kernel.Scratch),
	}
}

func (w *workspace) panel(p int) []float32 { return w.states[p*w.width*lanes:][:w.width*lanes] }

func resize(s []float32, n int) []float32 { return slices.Grow(s[:0], n)[:n] }

func (w *workspace) run(n *network, passages []Passage) {
	w.starts = append(w.starts[:0], 0)
	for i, p := range passages {
		w.starts = append(w.starts, w.starts[i]+len(p.Tokens))
	}
	panels := (w.starts[len(passages)] + lanes - 1) / lanes
	w.stride = (panels | 1) * lanes // an even number of cache lines would crowd the rows into few sets
	w.states, w.keys, w.values = resize(w.states, panels*w.width*lanes), resize(w.keys, w.width*w.stride), resize(w.values, w.width*w.stride)
	w.lookUp(n, passages)
	clear(w.update)
	for p := range panels {
		kernel.AddNorm(w.panel(p), w.update, n.norm.gain, n.norm.bias, w.epsilon)
	}
	for i := range n.layers {
		l := &n.layers[i]
		for p := range panels {
			l.key.Mul(w.keys[p*lanes:], w.stride, w.panel(p), w.scratch)
			l.value.Mul(w.values[p*lanes:], w.stride, w.panel(p), w.scratch)
		}
		for p := range panels {
			x := w.panel(p)
			l.query.Mul(w.queries, lanes, x, w.scratch)
			w.attend(n, p)
			l.mix.Mul(w.update, lanes, w.attended, w.scratch)
			kernel.AddNorm(x, w.update, l.mixNorm.gain, l.mixNorm.bias, w.epsilon)
			l.widen.Mul(w.widened, lanes, x, w.scratch)
			kernel.GELU(w.widened)
			l.narrow.Mul(w.update, lanes, w.widened, w.scratch)
			kernel.AddNorm(x, w.update, l.norm.gain, l.norm.bias, w.epsilon)
		}
	}
}

// column returns the states from a token's first feature on. The next is lanes further.
func (w *workspace) column(token int) []float32 { return w.panel(token / lanes)[token%lanes:] }

func (w *workspace) lookUp(n *network, passages []Passage) {
	clear(w.states)
	for i, p := range passages {
		for at, id := range p.Tokens {
			column, position := w.column(w.starts[i]+at), n.positions[(at+w.family.firstPosition)*w.width:]
			for feature, v := range n.words[int(id)*w.width:][:w.width] {
				if n.tokenType != nil {
					v += n.tokenType[feature]
				}
				column[feature*lanes] = v + position[feature]
			}
		}
	}
}

// attend works out every lane for each passage that has tokens in the panel, and keeps that
// passage's lanes.
func (w *workspace) attend(n *network, panel int) {
	first := panel * lanes
	for i, start := range w.starts[:len(w.starts)-1] {
		switch end := w.starts[i+1]; {
		case end <= first || start >= first+lanes:
		case start <= first:
			w.attendTo(n, start, end, first, w.attended)
		default: // its lanes, and those after, which later passages put right
			w.attendTo(n, start, end, first, w.shared)
			for row := 0; row < len(w.shared); row += lanes {
				copy(w.attended[row+start-first:row+lanes], w.shared[row+start-first:])
			}
		}
	}
}

func (w *workspace) attendTo(n *network, start, end, firstQuery int, out []float32) {
	size, scores := w.width/w.heads, w.scores[:(end-start)*lanes]
	for head := range w.heads {
		feature := head * size
		keys := kernel.Matrix{Data: w.keys[feature*w.stride+start:], Rows: end - start, Depth: size, RowStride: 1, DepthStride: w.stride}
		keys.Mul(scores, lanes, w.queries[feature*lanes:], nil)
		if n.distances != nil {
			zero := len(n.distances[head]) / 2
			for i := range scores {
				scores[i] += n.distances[head][zero+firstQuery+i%lanes-start-i/lanes]
			}
		}
		kernel.Softmax(scores, float32(1/math.Sqrt(float64(size))))
		values := kernel.Matrix{Data: w.values[feature*w.stride+start:], Rows: size, Depth: end - start, RowStride: w.stride, DepthStride: 1}
		values.Mul(out[feature*lanes:], lanes, scores, nil)
	}
}

// pool returns a passage's vector, or nil if it has no direction.
func (w *workspace) pool(passage int, how pooling) []float32 {
	vector, start := make([]float32, w.width), w.starts[passage]
	for token := start; token < w.starts[passage+1] && (token == start || how != poolFirst); token++ {
		column := w.column(token)
		for feature := range vector {
			v := column[feature*lanes]
			if how == poolMax && token > start {
				vector[feature] = max(vector[feature], v)
			} else {
				vector[feature] += v
			}
		}
	}
	var squares float64
	for _, v := range vector {
		squares += float64(v) * float64(v)
	}
	if !(squares > 0) || math.IsInf(squares, 0) {
		return nil
	}
	for i := range vector {
		vector[i] *= float32(1 / math.Sqrt(squares))
	}
	return vector
}
