//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"lore/internal/embed"
	"lore/internal/embed/hub"
	"lore/internal/upkeep/demo"
)

func needed(t *testing.T, variable, what string) string {
	t.Helper()
	if os.Getenv(variable) == "" {
		t.Fatalf("%s must name %s; .ci/run installs it", variable, what)
	}
	return os.Getenv(variable)
}

func realModel(t *testing.T) string {
	return needed(t, "LORE_TEST_MODEL", "the default model's folder")
}

func multilingualModel(t *testing.T) string {
	return needed(t, "LORE_TEST_MULTILINGUAL_MODEL", "the multilingual model's folder")
}

func TestEncoderEqualsTheReference(t *testing.T) {
	h, onnx := newHome(t), needed(t, "LORE_ONNX", "the folder that bench/install-onnx filled")
	texts := []string{
		"The socket kept dropping after the proxy's idle timeout.",
		"func (s *Store) Read(fn func(*Tx) error) error {\n\treturn fn(s.tx) // a_b != c<<2\r\n}",
		"Crème brûlée à Ångström, İstanbul, ΟΔΟΣ, Straße, cafe\u0301, привет, ﬁn",
		"日本語のテキスト、中文字符，한국어 and ไทย",
		"🙂👍🏽 ❤️ 👩\u200d💻 done\u00a0now\u200b\x00\x7f",
		"", " \n", "a [SEP] b [MASK] [unk]", strings.Repeat("x", 101),
	}
	if runtime.GOARCH == "amd64" || os.Getenv(builtVariable) == "" { // an emulator takes minutes over it
		texts = append(texts, strings.Repeat("An over-long text goes on and on. ", 200))
	}
	input, err := json.Marshal(texts)
	h.check(err)
	cmd := h.command(filepath.Join(onnx, "venv/bin/python"), filepath.Join(onnx, "onnx_peer.py"), onnx, "1", "4")
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
	out, err := cmd.Output()
	h.check(err)
	var want struct {
		Tokens  [][]int32
		Vectors [][]float32
	}
	h.check(json.Unmarshal(out, &want))

	var references []reference
	for i, text := range texts {
		references = append(references, reference{Text: text, Tokens: want.Tokens[i], Vector: want.Vectors[i]})
	}
	compareEncoder(t, realModel(t), references)
}

// TestMultilingualEncoderEqualsTheReference goes by what testdata/multilingual/record.py recorded.
func TestMultilingualEncoderEqualsTheReference(t *testing.T) {
	t.Parallel()
	recorded, err := os.ReadFile("testdata/multilingual/reference.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	var references []reference
	for line := range bytes.Lines(recorded) {
		var r reference
		if err := json.Unmarshal(line, &r); err != nil {
			t.Fatal(err)
		}
		references = append(references, r)
	}
	compareEncoder(t, multilingualModel(t), references)
}

// A reference is what another implementation makes of a text.
type reference struct {
	Text   string
	Tokens []int32
	Vector []float32
}

func compareEncoder(t *testing.T, dir string, references []reference) {
	t.Helper()
	model, err := embed.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	var passages []embed.Passage
	for _, want := range references {
		passages = append(passages, model.Whole(want.Text))
	}
	vectors, err := model.Embed(t.Context(), passages, 2, nil)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range references {
		if !slices.Equal(passages[i].Tokens, want.Tokens) {
			t.Errorf("%.60q has the tokens %v, want %v", want.Text, passages[i].Tokens, want.Tokens)
		}
		query, err := model.Query(want.Text)
		if err != nil {
			t.Fatal(err)
		}
		// A query is worked out in floats, and history in bytes.
		if exact, bulk := cosine(query, want.Vector), cosine(vectors[i], want.Vector); !(exact >= 0.9999 && bulk >= 0.99) {
			t.Errorf("%.60q has cosines of %v and, in bulk, %v with the reference", want.Text, exact, bulk)
		}
	}
}

// cosine takes a to have length one. A recorded b is rounded, and so has not quite.
func cosine(a, b []float32) float64 {
	var dot, squares float64
	for i := range a {
		dot += float64(a[i] * b[i])
		squares += float64(b[i] * b[i])
	}
	return dot / math.Sqrt(squares)
}

// TestEncoderOnOtherProcessors runs the encoder's tests, the default model's above among them, with the
// NEON kernels and with the portable ones. The masks that split words have NEON code too.
func TestEncoderOnOtherProcessors(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ variable, runner string }{"NEON": {"GOARCH=arm64", "qemu-aarch64"}, "portable": {"GODEBUG=cpu.avx2=off", "env"}} {
		for _, args := range [][]string{{"lore/internal/embed/...", "lore/internal/text/bytemask"}, {"-tags=e2e", "-run=TestEncoderEqualsTheReference", "lore/e2e"}} {
			cmd := exec.Command("go", slices.Concat([]string{"test", "-count=1", "-vet=off", "-exec", c.runner}, args)...)
			cmd.Env = append(os.Environ(), c.variable, "CGO_ENABLED=0", builtVariable+"="+binary)
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%s: %v\n%s", name, err, out)
			}
		}
	}
}

func TestParaphrasesAreFoundWithTheRealModel(t *testing.T) {
	h := newHome(t)
	h.env = []string{"LORE_MODEL=" + realModel(t)}
	pairs := [][2]string{
		{"the socket kept dropping", "websocket disconnects every few minutes behind nginx"},
		{"customers were billed two times", "a retry of the payment webhook creates a duplicate charge"},
		{"the app eats more and more RAM", "heap usage grows without bound in our worker process"},
		{"users can't sign in", "login fails with an expired authentication token"},
		{"make the page load faster", "reduce website latency by caching and lazy images"},
	}
	writePrompts(h, pairs)
	h.lore("embed")
	expectEachFound(t, h, pairs)
}

func sessionName(i int) string { return "s" + string(rune('a'+i)) }

// writePrompts makes a session of the second text of each pair.
func writePrompts(h home, pairs [][2]string) {
	var script strings.Builder
	for i, pair := range pairs {
		script.WriteString("session " + sessionName(i) + " /w/app main claude-sonnet-4-6 2026-03-01T10:00:00Z\nuser " + pair[1] + "\nreply Done; commit 9f3ac71e0b.\n")
	}
	h.check(demo.Write(h.path(".claude/projects"), script.String(), time.Now()))
}

// expectEachFound searches for the first text of each pair, and for nonsense.
func expectEachFound(t *testing.T, h home, pairs [][2]string) {
	t.Helper()
	search := func(query string) (sessions []string) {
		var found struct {
			Results []struct {
				Session string `json:"session_id"`
			}
		}
		h.loreJSON(&found, "search", query)
		for _, hit := range found.Results {
			sessions = append(sessions, hit.Session)
		}
		return sessions
	}
	for i, pair := range pairs {
		if got := search(pair[0]); len(got) == 0 || got[0] != sessionName(i) {
			t.Errorf("%q finds %v, and not first %q", pair[0], got, pair[1])
		}
	}
	for _, nonsense := range []string{"xqzvw 7c1d09aa42 kjhgfd", "marzipan giraffe waltz"} {
		if got := search(nonsense); len(got) > 0 {
			t.Errorf("%q finds %v", nonsense, got)
		}
	}
}

// serveModel has a home download a model from a folder, and counts the requests.
func serveModel(t *testing.T, h *home, model hub.Model, dir string) *atomic.Int64 {
	var requests atomic.Int64
	files := http.StripPrefix("/"+model.Repository+"/resolve/"+model.Revision, http.FileServer(http.Dir(dir)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		files.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	h.env = []string{"HF_ENDPOINT=" + server.URL}
	return &requests
}

// awaitVectors waits until the background has embedded everything with a model.
func awaitVectors(t *testing.T, h home, model hub.Model) {
	t.Helper()
	var status struct {
		Model   string `json:"embedding_model"`
		Percent int    `json:"embedded_percent"`
	}
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		h.loreJSON(&status, "status")
		if status.Model == model.Name() && status.Percent == 100 {
			return
		}
	}
	t.Fatalf("the status stays at %+v", status)
}

func TestSetupLeadsToSearchByMeaning(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	requests := serveModel(t, &h, hub.Default(), realModel(t))
	pairs := [][2]string{{"the socket kept dropping", "websocket disconnects every few minutes behind nginx"}}
	writePrompts(h, pairs)
	h.lore("setup")
	if requests.Load() > 0 {
		t.Error("setup used the network without a yes")
	}
	h.lore("setup", "--yes")
	awaitVectors(t, h, hub.Default())
	expectEachFound(t, h, pairs)
}

func TestSearchCrossesLanguages(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	serveModel(t, &h, hub.Multilingual(), multilingualModel(t))
	pairs := [][2]string{
		{"с клиентов дважды списали деньги", "a retry of the payment webhook creates a duplicate charge"},
		{"ユーザーがログインできない", "login fails with an expired authentication token"},
		{"the app eats more and more RAM", "почему у рабочего процесса постоянно растёт потребление памяти"},
		{"make the page load faster", "画像を圧縮してウェブサイトの表示速度を改善したい"},
		{"把文档翻译成法语", "bitte übersetze das Handbuch ins Französische"},
	}
	writePrompts(h, pairs)
	h.lore("embed", "--model", "multilingual")
	expectEachFound(t, h, pairs)

	// The background and a plain lore embed keep to the model.
	pairs = append(pairs, [2]string{"the disk is full", "no queda espacio libre en el disco del servidor"})
	writePrompts(h, pairs)
	h.lore("index", "--background")
	awaitVectors(t, h, hub.Multilingual())
	h.lore("embed")
	expectEachFound(t, h, pairs)
}
