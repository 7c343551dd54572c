package archive

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"lore/internal/transcript"
	"lore/internal/transcript/outline"
)

// A Loan is a copy laid out as files, for an agent's reader.
type Loan struct {
	Path   string // of the transcript
	folder string
}

// Return removes the files. The next full index removes what a failure or a kill leaves.
func (l Loan) Return() {
	if l.folder != "" {
		_ = os.RemoveAll(l.folder)
	}
}

// RemoveLoans removes the files of every loan.
func (a Archive) RemoveLoans() error { return os.RemoveAll(filepath.Join(a.stateDir, LentFolder)) }

// Lend lays a copy out, with the files that lay beside it.
func (a Archive) Lend(c Copy) (Loan, error) {
	p, f, err := a.find(c)
	if err != nil {
		return Loan{}, err
	}
	defer p.Close()
	return a.lend(p, f)
}

func (a Archive) lend(p *pack, lent file) (Loan, error) {
	loans := filepath.Join(a.stateDir, LentFolder)
	if err := os.MkdirAll(loans, 0o700); err != nil {
		return Loan{}, err
	}
	folder, err := os.MkdirTemp(loans, "")
	if err != nil {
		return Loan{}, err
	}
	below := func(at place) string {
		return filepath.Join(folder, filepath.Base(at.Root), filepath.FromSlash(at.Path))
	}
	loan := Loan{Path: below(lent[0].place), folder: folder}
	files := []file{lent}
	for _, f := range p.files {
		// A subagent's reader needs its session's other files, but no other transcript of lines.
		isOtherLines := f[0].isOfTranscript() && strings.HasSuffix(plainName(f[0].place), ".jsonl")
		if p.isLatest(f) && !isOtherLines && below(f[0].place) != loan.Path {
			files = append(files, f)
		}
	}
	for _, f := range files {
		if err := p.layOut(f, below(f[0].place)); err != nil {
			loan.Return()
			return Loan{}, err
		}
	}
	return loan, nil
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
	loan, err := a.lend(p, f)
	if err != nil {
		return nil, err
	}
	defer loan.Return()
	return outline.Read(agent, loan.Path)
}
