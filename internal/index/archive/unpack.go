package archive

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"lore/internal/transcript"
	"lore/internal/transcript/outline"
)

// Unpacked is a copy laid out as files, for an agent's reader.
type Unpacked struct {
	Path   string // of the transcript
	folder string
}

// Remove deletes the files. The next full index removes what a failure or a kill leaves.
func (u Unpacked) Remove() {
	if u.folder != "" {
		_ = os.RemoveAll(u.folder)
	}
}

// RemoveUnpacked removes the files of every unpacked copy.
func (a Archive) RemoveUnpacked() error {
	return os.RemoveAll(filepath.Join(a.stateDir, UnpackedFolder))
}

// Unpack lays a copy out, with the files that lay beside it.
func (a Archive) Unpack(c Copy) (Unpacked, error) {
	p, f, err := a.find(c)
	if err != nil {
		return Unpacked{}, err
	}
	defer p.Close()
	return a.unpack(p, f)
}

func (a Archive) unpack(p *pack, wanted file) (Unpacked, error) {
	parent := filepath.Join(a.stateDir, UnpackedFolder)
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return Unpacked{}, err
	}
	folder, err := os.MkdirTemp(parent, "")
	if err != nil {
		return Unpacked{}, err
	}
	below := func(at place) string {
		return filepath.Join(folder, filepath.Base(at.Root), filepath.FromSlash(at.Path))
	}
	unpacked := Unpacked{Path: below(wanted[0].place), folder: folder}
	files := []file{wanted}
	for _, f := range p.files {
		// A subagent's reader needs its session's other files, but no other transcript of lines.
		isOtherLines := f[0].isOfTranscript() && strings.HasSuffix(plainName(f[0].place), ".jsonl")
		if p.isLatest(f) && !isOtherLines && below(f[0].place) != unpacked.Path {
			files = append(files, f)
		}
	}
	for _, f := range files {
		if err := p.layOut(f, below(f[0].place)); err != nil {
			unpacked.Remove()
			return Unpacked{}, err
		}
	}
	return unpacked, nil
}

// layOut does not wait for the disk, since the file is soon removed again.
func (p *pack) layOut(f file, target string) error {
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return err
	}
	out, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	err = p.extract(f, out)
	return errors.Join(err, out.Close())
}

func (a Archive) outlineOf(p *pack, f file, agent transcript.Agent) (*outline.Outline, error) {
	if f == nil {
		return nil, ErrNoCopy
	}
	unpacked, err := a.unpack(p, f)
	if err != nil {
		return nil, err
	}
	defer unpacked.Remove()
	return outline.Read(agent, unpacked.Path)
}
