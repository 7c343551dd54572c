// Package hub owns the models that lore can download: which they are, and the download.
package hub

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"lore/internal/system/safefile"
)

// A Model is one revision of a repository on the Hugging Face Hub.
type Model struct {
	Repository, Revision string
	Files                []File
}

// A File is pinned by its size and SHA-256 sum.
type File struct {
	Name string
	Size int64
	Sum  string
}

// Default returns the model that lore uses unless it is given another.
func Default() Model {
	return Model{"sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", []File{
		{"config.json", 612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"},
		{"tokenizer_config.json", 350, "acb92769e8195aabd29b7b2137a9e6d6e25c476a4f15aa4355c233426c61576b"},
		{"sentence_bert_config.json", 53, "fc1993fde0a95c24ec6c022539d41cf6e2f7c9721e5415d6fb6897472a9cd4b7"},
		{"1_Pooling/config.json", 190, "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23"},
		{"vocab.txt", 231508, "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"},
		{"model.safetensors", 90868376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"},
	}}
}

// Multilingual returns the model for a history in other languages than English.
func Multilingual() Model {
	return Model{"sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "e8f8c211226b894fcb81acc59f3b34ba3efd5f42", []File{
		{"config.json", 645, "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e"},
		{"tokenizer_config.json", 526, "5036ea374ffedd706e3bef33e2e0d6953cb868ef8a490e76e32ba0faa37a6b9b"},
		{"sentence_bert_config.json", 53, "70f4448f31320443fe3557cacea5abf2dcc4915dda8c80646bec9f3bb0aa5a1f"},
		{"1_Pooling/config.json", 190, "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23"},
		{"tokenizer.json", 9081518, "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"},
		{"model.safetensors", 470641600, "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"},
	}}
}

// All returns the models, the default first.
func All() []Model { return []Model{Default(), Multilingual()} }

// Name returns the model's name without its publisher's.
func (m Model) Name() string { return m.Repository[strings.IndexByte(m.Repository, '/')+1:] }

// Size returns the bytes to download.
func (m Model) Size() (size int64) {
	for _, f := range m.Files {
		size += f.Size
	}
	return size
}

// Verify checks every file of the copy in dir.
func (m Model) Verify(dir string) error {
	for _, f := range m.Files {
		err := f.verify(filepath.Join(dir, f.Name))
		if errors.Is(err, errWrongSum) {
			return fmt.Errorf("%s is damaged: %w", f.Name, err)
		}
		if err != nil {
			return fmt.Errorf("it has no readable %s", f.Name)
		}
	}
	return nil
}

var errWrongSum = errors.New("its SHA-256 sum is not the expected one")

func (f File) verify(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, io.LimitReader(file, f.Size+1)); err != nil {
		return err
	}
	if hex.EncodeToString(hash.Sum(nil)) != f.Sum {
		return errWrongSum
	}
	return nil
}

// A Source is where models come from. Proxies are taken from the environment.
type Source struct {
	Endpoint string // huggingface.co if empty
	Token    string // if any; no other host is given it
}

// A Watcher is told how a download goes.
type Watcher struct {
	Progress func(done, total int64)
	Waiting  func(cause error, pause time.Duration) // before it is tried again
}

// Fetch downloads the model into dir, unless it is there and sound. The folder appears only
// when all of it has been checked. Until then the files are beside it, for the next try to go on from.
func (m Model) Fetch(ctx context.Context, from Source, dir string, watcher Watcher) (fetched bool, err error) {
	if m.Verify(dir) == nil {
		return false, nil
	}
	c, err := newClient(from, m)
	if err != nil {
		return false, err
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return false, fmt.Errorf("cannot keep the embedding model: %w", err)
	}
	err = safefile.LockedUnless(ctx, filepath.Dir(dir), func() error {
		if m.Verify(dir) == nil { // another process was quicker
			return nil
		}
		fetched = true
		draft := dir + ".partial"
		d := download{client: c, Watcher: watcher, total: m.Size()}
		for _, f := range m.Files {
			if err := d.save(ctx, f, filepath.Join(draft, f.Name)); err != nil {
				return fmt.Errorf("cannot download %s of %s: %w", f.Name, m.Repository, err)
			}
			d.done += f.Size
		}
		if err := os.RemoveAll(dir); err != nil {
			return err
		}
		return safefile.Rename(draft, dir)
	})
	return fetched && err == nil, err
}
