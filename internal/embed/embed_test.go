package embed_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"lore/internal/embed"
	"lore/internal/embed/embedtest"
)

func open(t *testing.T, made embedtest.Model, folder string, files ...string) (*embed.Model, error) {
	dir := filepath.Join(t.TempDir(), folder)
	t.Cleanup(runtime.GC) // which unmaps the weights, so that Windows lets their file go
	if err := made.Save(dir); err != nil {
		t.Fatal(err)
	}
	for pair := range slices.Chunk(files, 2) {
		path := filepath.Join(dir, pair[0])
		_ = os.MkdirAll(filepath.Dir(path), 0o700)
		if err := os.WriteFile(path, []byte(pair[1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return embed.Open(dir)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// textbook is BERT as its paper has it, a token at a time. It returns each token's last state.
func textbook(m embedtest.Model, tokens []int32) (x [][]float64) {
	const width, size = embedtest.Width, embedtest.Width / embedtest.Heads
	at := func(name string, i int) float64 { return float64(m.Tensors[name].Data[i]) }
	linear := func(name string, in []float64) (out []float64) {
		weights := m.Tensors[name+".weight"].Data
		for row, bias := range m.Tensors[name+".bias"].Data {
			out = append(out, float64(bias))
			for k, v := range in {
				out[row] += v * float64(weights[row*len(in)+k])
			}
		}
		return out
	}
	addNorm := func(name string, a, b []float64) (out []float64) {
		var mean, squares float64
		for i := range a {
			mean, squares = mean+(a[i]+b[i])/width, squares+(a[i]+b[i])*(a[i]+b[i])/width
		}
		for i := range a {
			out = append(out, (a[i]+b[i]-mean)/math.Sqrt(squares-mean*mean+embedtest.Epsilon)*at(name+".weight", i)+at(name+".bias", i))
		}
		return out
	}
	for position, token := range tokens {
		var word, place []float64
		for i := range width {
			word = append(word, at("embeddings.word_embeddings.weight", int(token)*width+i))
			place = append(place, at("embeddings.position_embeddings.weight", position*width+i)+at("embeddings.token_type_embeddings.weight", i))
		}
		x = append(x, addNorm("embeddings.LayerNorm", word, place))
	}
	for layer := range embedtest.Layers {
		in := fmt.Sprintf("encoder.layer.%d.", layer)
		var keys, values [][]float64
		for _, state := range x {
			keys, values = append(keys, linear(in+"attention.self.key", state)), append(values, linear(in+"attention.self.value", state))
		}
		for t, state := range x {
			query, attended, sums := linear(in+"attention.self.query", state), make([]float64, width), make([]float64, embedtest.Heads)
			for other := range x {
				scores := make([]float64, embedtest.Heads)
				for i := range width {
					scores[i/size] += query[i] * keys[other][i] / math.Sqrt(size)
				}
				for i := range width {
					attended[i], sums[i/size] = attended[i]+math.Exp(scores[i/size])*values[other][i], sums[i/size]+math.Exp(scores[i/size])/size
				}
			}
			for i := range attended {
				attended[i] /= sums[i/size]
			}
			state = addNorm(in+"attention.output.LayerNorm", state, linear(in+"attention.output.dense", attended))
			wide := linear(in+"intermediate.dense", state)
			for i, v := range wide {
				wide[i] = v * (1 + math.Erf(v/math.Sqrt2)) / 2
			}
			x[t] = addNorm(in+"output.LayerNorm", state, linear(in+"output.dense", wide))
		}
	}
	return x
}

func cosine(a []float32, b []float64) float64 {
	var dot, squares float64
	for i := range b {
		dot, squares = dot+float64(a[i])*b[i], squares+b[i]*b[i]
	}
	return dot / math.Sqrt(squares)
}

func randomText(r *rand.Rand, letters int) string {
	text := make([]byte, letters)
	for i := range text {
		text[i] = "abcdefghijklmnopqrstuvwxyz      "[r.IntN(32)]
	}
	return string(text)
}

func TestVectorsAreTheTextbooksWhateverTheBatch(t *testing.T) {
	made, r := embedtest.New(1, 0.2), rand.New(rand.NewPCG(1, 1))
	for pooling, join := range map[string]func(sum, next float64) float64{
		"mean_tokens": func(a, b float64) float64 { return a + b }, "cls_token": func(a, _ float64) float64 { return a }, "max_tokens": math.Max,
	} {
		m := must(open(t, made, "model", "1_Pooling/config.json", `{"pooling_mode_`+pooling+`": true}`))
		var texts []string
		var passages []embed.Passage
		for _, letters := range []int{0, 1, 3, 300, 14, 2, 0, 30, 17, 60, 5, 200, 45, 9} {
			texts = append(texts, randomText(r, letters))
			passages = append(passages, m.Whole(texts[len(texts)-1]))
		}
		for i, got := range must(m.Embed(t.Context(), passages, 3, nil)) {
			states := textbook(made, passages[i].Tokens)
			for _, state := range states[1:] {
				for k := range state {
					states[0][k] = join(states[0][k], state[k])
				}
			}
			if bulk, query := cosine(got, states[0]), cosine(must(m.Query(texts[i])), states[0]); !(math.Abs(1-bulk) < 1e-5 && math.Abs(1-query) < 1e-5) {
				t.Errorf("%s of %q: cosines %v and %v", pooling, texts[i], bulk, query)
			}
			if alone := must(m.Embed(t.Context(), passages[i:i+1], 1, nil)); !slices.Equal(alone[0], got) {
				t.Errorf("%s of %q depends on its batch", pooling, texts[i])
			}
		}
	}
}

func TestPassagesOverlapAndCoverTheText(t *testing.T) {
	m := must(open(t, embedtest.New(1, 0), "model"))
	for words := range 400 {
		end := 0 // each word is one token, and two bytes
		for i, p := range m.Passages(strings.Repeat("a ", words)) {
			if len(p.Tokens) > embedtest.Positions || i == 0 && p.Start != 0 || i > 0 && p.Start >= end {
				t.Fatalf("%d words: passage %d starts at %d with %d tokens, after one that ends at %d", words, i, p.Start, len(p.Tokens), end)
			}
			end = p.Start + 2*(len(p.Tokens)-2)
		}
		if end != 2*words {
			t.Fatalf("%d words are covered up to byte %d", words, end)
		}
	}
}

func TestPrefixes(t *testing.T) {
	made := embedtest.New(1, 0.2)
	plain := must(open(t, made, "model"))
	for _, c := range []struct {
		model          *embed.Model
		query, passage string
	}{
		{must(open(t, made, "intfloat_e5-base-v2")), "query: ", "passage: "},
		{must(open(t, made, "model", "config_sentence_transformers.json", `{"prompts": {"query": "q ", "document": "d "}}`)), "q ", "d "},
	} {
		if !slices.Equal(must(c.model.Query("abc")), must(plain.Query(c.query+"abc"))) || !slices.Equal(c.model.Passages("abc")[0].Tokens, plain.Whole(c.passage+"abc").Tokens) {
			t.Errorf("%s does not use %q and %q", c.model.Dir, c.query, c.passage)
		}
	}
}

func TestFaultsOfAFolderAreNamed(t *testing.T) {
	for _, c := range [][3]string{
		{"config.json", "{", "config.json: line 1 is not valid JSON"},
		{"config.json", `{"model_type": "llama"}`, `model_type is "llama"`},
		{"config.json", `{}`, "lacks the network's sizes"},
		{"vocab.txt", "", "no vocab.txt or tokenizer.json"},
		{"vocab.txt", "[UNK]\n", "vocabulary has 1 tokens"},
		{"model.safetensors", "", "model.safetensors is empty"},
		{"model.safetensors", "version https://git-lfs.github.com/spec/v1\n", "does not begin with a safetensors header"},
		{"model.safetensors", "\x02\x00\x00\x00\x00\x00\x00\x00{}", "no tensor embeddings.word_embeddings.weight"},
		{"modules.json", `[{"type": "sentence_transformers.models.Dense"}]`, "a Dense layer"},
		{"1_Pooling/config.json", `{"pooling_mode_lasttoken": true}`, "pools in a way"},
	} {
		if _, err := open(t, embedtest.New(1, 0), "model", c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s holding %q: got %v, want %q", c[0], c[1], err, c[2])
		}
	}
	made := embedtest.New(1, 0.2)
	made.Tensors["encoder.layer.0.intermediate.dense.weight"].Data[7] = float32(math.NaN())
	m := must(open(t, made, "model"))
	if _, err := m.Query("abc"); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("a weight that is no number gives %v", err)
	}
}

func TestAModelReadsAlikeWithEitherTokenizer(t *testing.T) {
	made := embedtest.New(1, 0.2, []string{"socket", "сокет"})
	withWordPiece := must(open(t, made, "model"))
	made.IsUnigram = true
	withUnigram := must(open(t, made, "model"))
	const text = "a socket  xyz\nсокет"
	if !slices.Equal(must(withUnigram.Query(text)), must(withWordPiece.Query(text))) {
		t.Error("the queries' vectors differ")
	}
	long := strings.Repeat(text+" ", 40)
	if got, want := withUnigram.Passages(long), withWordPiece.Passages(long); !reflect.DeepEqual(got, want) {
		t.Errorf("the passages are %v, want %v", got, want)
	}
	for _, m := range []*embed.Model{withWordPiece, withUnigram} {
		if !m.Knows("сокет") || m.Knows("xqzvw") || !m.CanRead("xqzvw") || m.CanRead("щ") {
			t.Errorf("%s is wrong about which words it knows or can read", m.Dir)
		}
	}
}
