// Package embed owns the sentence encoder: reading a BERT-family model from a folder
// (settings.go, tokenizer.go, weights.go), cutting text into passages (passages.go), and the
// forward pass (forward.go). The arithmetic is in kernel, and the download in hub.
package embed

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"
	"github.com/edsrzf/mmap-go"
	"golang.org/x/sync/errgroup"

	"lore/internal/embed/safetensors"
)

// A Model turns text into vectors of length one. It is safe for concurrent use. Its weights
// are mapped from their file, and unmapped once it is garbage.
type Model struct {
	Dir string
	settings
	tokenizer  tokenizer
	network    *network
	bulk       func() *network // faster, but slow to make; see kernel.ForBulk
	workspaces sync.Pool
}

// An Error says why the model in a folder cannot be used.
type Error struct {
	Dir string
	Err error
}

func (e *Error) Error() string {
	return fmt.Sprintf("cannot use the embedding model in %s: %v", e.Dir, e.Err)
}
func (e *Error) Unwrap() error { return e.Err }

// Open reads the model in a folder.
func Open(dir string) (*Model, error) {
	m := &Model{Dir: dir}
	if err := m.open(); err != nil {
		return nil, &Error{dir, err}
	}
	return m, nil
}

func (m *Model) open() (err error) {
	if m.settings, err = readSettings(m.Dir); err != nil {
		return err
	}
	if m.tokenizer, err = m.readTokenizer(m.Dir); err != nil {
		return err
	}
	file, err := os.Open(filepath.Join(m.Dir, weightsFile))
	if err != nil {
		return missing(err, weightsFile)
	}
	defer file.Close()
	content, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return fmt.Errorf("%s is empty or cannot be mapped: %w", weightsFile, err)
	}
	runtime.AddCleanup(m, func(content mmap.MMap) { _ = content.Unmap() }, content)
	tensors, err := safetensors.Parse(content)
	if err == nil {
		m.network, err = readNetwork(tensors, m.shape)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", weightsFile, err)
	}
	m.bulk = sync.OnceValue(m.network.forBulk)
	m.assumePrefixes(m.Dir, m.network)
	return nil
}

// WeightsSize returns the bytes of the model in a folder, or 0 if it has none.
func WeightsSize(dir string) int64 {
	info, err := os.Stat(filepath.Join(dir, weightsFile))
	if err != nil {
		return 0
	}
	return info.Size()
}

// Size returns the number of elements in a vector.
func (m *Model) Size() int { return m.shape.width }

// Query returns the vector of something searched for.
func (m *Model) Query(text string) ([]float32, error) {
	vectors := make([][]float32, 1)
	err := m.encode(m.network, []Passage{m.passage(m.tokenizer.Split(m.queryPrefix), m.tokenizer.Split(text))}, vectors)
	return vectors[0], err
}

// Embed returns the vectors of passages, using up to a number of cores. Each depends on its
// own passage alone. Before each batch it calls pause, which may wait, unless that is nil.
func (m *Model) Embed(ctx context.Context, passages []Passage, cores int, pause func()) ([][]float32, error) {
	// Passages are packed end to end, so none is padded to another's length.
	const batchTokens = 256
	bounds, tokens := []int{0}, 0
	for i, p := range passages {
		tokens += len(p.Tokens)
		if tokens >= batchTokens || i == len(passages)-1 {
			bounds = append(bounds, i+1)
			tokens = 0
		}
	}
	vectors := make([][]float32, len(passages))
	var taken atomic.Int64
	workers, ctx := errgroup.WithContext(ctx)
	for range cores {
		workers.Go(func() (err error) {
			for n := int(taken.Add(1)); n < len(bounds) && err == nil; n = int(taken.Add(1)) {
				if pause != nil {
					pause()
				}
				if err = ctx.Err(); err == nil {
					err = m.encode(m.bulk(), passages[bounds[n-1]:bounds[n]], vectors[bounds[n-1]:])
				}
			}
			return err
		})
	}
	return vectors, workers.Wait()
}

func (m *Model) encode(n *network, passages []Passage, vectors [][]float32) error {
	defer runtime.KeepAlive(m)
	w, ok := m.workspaces.Get().(*workspace)
	if !ok {
		w = newWorkspace(m.shape)
	}
	defer m.workspaces.Put(w)
	w.run(n, passages)
	for i := range passages {
		vectors[i] = w.pool(i, m.pooling)
		if vectors[i] == nil {
			return &Error{m.Dir, errors.New(weightsFile + " is damaged: it gives vectors that are not numbers")}
		}
	}
	return nil
}

// Stamp changes whenever a file of the model in a folder does. It reads none of them.
func Stamp(dir string) int64 {
	hash := xxhash.New()
	for _, name := range modelFiles() {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil {
			fmt.Fprintln(hash, name, info.Size(), info.ModTime().UnixNano())
		}
	}
	return int64(hash.Sum64())
}

// Fingerprint is the same for two models if their vectors are. It reads all the weights.
func (m *Model) Fingerprint() (int64, error) {
	file, err := os.Open(filepath.Join(m.Dir, weightsFile))
	if err != nil {
		return 0, &Error{m.Dir, err}
	}
	defer file.Close()
	hash := xxhash.New()
	fmt.Fprintln(hash, passageTokens, passageOverlap, m.shape.heads, m.shape.layers, m.pooling, m.passagePrefix, m.vocabularyHash)
	if _, err := io.Copy(hash, file); err != nil {
		return 0, &Error{m.Dir, err}
	}
	return int64(hash.Sum64()), nil
}
