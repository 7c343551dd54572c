// Package embedtest makes up small models for tests, which may not download a real one.
package embedtest

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The sizes of every model. They are awkward on purpose: no multiple of a panel or a tile.
const (
	Width     = 104
	Inner     = 40
	Heads     = 4
	Layers    = 2
	Positions = 64

	// Epsilon is so large that a layer norm leaves a faint word faint.
	Epsilon = 1
)

// A Tensor is some weights.
type Tensor struct {
	Shape []int
	Data  []float32
}

// A Model is a BERT.
type Model struct {
	Vocabulary []string
	Tensors    map[string]Tensor

	IsUnigram bool // it is saved with that tokenizer, and not with WordPiece
}

// New returns a model in which the words of each group mean one thing, and all others next to
// nothing. Noise is the spread of its other weights: with none, a vector is a sum of words.
func New(seed uint64, noise float64, groups ...[]string) Model {
	r := rand.New(rand.NewPCG(seed, 0))
	random := func(n int, mean, spread float64) []float32 {
		x := make([]float32, n)
		for i := range x {
			x[i] = float32(mean + spread*r.NormFloat64())
		}
		return x
	}
	m := Model{Tensors: map[string]Tensor{}}
	var words []float32
	addWords := func(spread float64, group ...string) {
		m.Vocabulary = append(m.Vocabulary, group...)
		words = append(words, slices.Repeat(random(Width, 0, spread), len(group))...)
	}
	addWords(noise, "[UNK]", "[CLS]", "[SEP]")
	for letter := 'a'; letter <= 'z'; letter++ {
		addWords(0.02+noise, string(letter))
		addWords(noise, "##"+string(letter))
	}
	for _, group := range groups {
		addWords(3, group...)
	}
	add := func(name string, mean float64, shape ...int) {
		m.Tensors[name] = Tensor{shape, random(shape[0]*cmp.Or(append(slices.Clone(shape[1:]), 1)...), mean, noise)}
	}
	addLayer := func(name string, mean float64, shape ...int) {
		add(name+".weight", mean, shape...)
		add(name+".bias", 0, shape[0])
	}
	m.Tensors["embeddings.word_embeddings.weight"] = Tensor{[]int{len(m.Vocabulary), Width}, words}
	add("embeddings.position_embeddings.weight", 0, Positions, Width)
	add("embeddings.token_type_embeddings.weight", 0, 2, Width)
	addLayer("embeddings.LayerNorm", 1, Width)
	for i := range Layers {
		in := fmt.Sprintf("encoder.layer.%d.", i)
		for _, name := range []string{"self.query", "self.key", "self.value", "output.dense"} {
			addLayer(in+"attention."+name, 0, Width, Width)
		}
		addLayer(in+"attention.output.LayerNorm", 1, Width)
		addLayer(in+"intermediate.dense", 0, Inner, Width)
		addLayer(in+"output.dense", 0, Width, Inner)
		addLayer(in+"output.LayerNorm", 1, Width)
	}
	return m
}

// Save writes the model's folder.
func (m Model) Save(dir string) error {
	type entry struct {
		Type    string `json:"dtype"`
		Shape   []int  `json:"shape"`
		Offsets [2]int `json:"data_offsets"`
	}
	entries := map[string]entry{}
	var data []byte
	for _, name := range slices.Sorted(maps.Keys(m.Tensors)) {
		t := m.Tensors[name]
		entries[name] = entry{"F32", t.Shape, [2]int{len(data), len(data) + 4*len(t.Data)}}
		data, _ = binary.Append(data, binary.LittleEndian, t.Data) // floats always encode
	}
	header, err := json.Marshal(entries)
	if err != nil {
		return err
	}
	config := fmt.Appendf(nil, `{"model_type": "bert", "hidden_size": %d, "intermediate_size": %d, "num_attention_heads": %d, "num_hidden_layers": %d,
		"max_position_embeddings": %d, "vocab_size": %d, "layer_norm_eps": %d}`, Width, Inner, Heads, Layers, Positions, len(m.Vocabulary), Epsilon)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "config.json"), config, 0o600); err != nil {
		return err
	}
	if err := m.saveTokenizer(dir); err != nil {
		return err
	}
	weights := slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header, data)
	return os.WriteFile(filepath.Join(dir, "model.safetensors"), weights, 0o600)
}

func (m Model) saveTokenizer(dir string) error {
	if !m.IsUnigram {
		return os.WriteFile(filepath.Join(dir, "vocab.txt"), []byte(strings.Join(m.Vocabulary, "\n")+"\n"), 0o600)
	}
	// WordPiece marks the pieces that go on with a word, and Unigram those that begin one.
	// All score the same, so that the fewest win.
	respell := strings.NewReplacer("▁[UNK]", "<unk>", "▁[CLS]", "<s>", "▁[SEP]", "</s>", "▁##", "")
	var pairs []string
	for _, piece := range m.Vocabulary {
		pairs = append(pairs, fmt.Sprintf("[%q, -1]", respell.Replace("▁"+piece)))
	}
	content := fmt.Appendf(nil, `{"model": {"type": "Unigram", "unk_id": 0, "vocab": [%s]}}`, strings.Join(pairs, ", "))
	return os.WriteFile(filepath.Join(dir, "tokenizer.json"), content, 0o600)
}
