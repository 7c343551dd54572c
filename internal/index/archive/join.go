package archive

import (
	"io"
	"slices"

	"lore/internal/transcript"
	"lore/internal/transcript/outline"
)

// wholeTranscript returns the copies that make the fullest transcript for an agent to resume. That
// is the latest, or an earlier one that has all of it and more. If the file was begun again, the
// parts from before come first, as if it had never been deleted.
func (a Archive) wholeTranscript(p *pack, latest file, agent transcript.Agent) []file {
	parts := []file{latest}
	candidates := p.earlier(latest[0].place)
	if len(candidates) == 0 {
		return parts
	}
	first, err := a.outlineOf(p, latest, agent)
	if err != nil {
		return parts // writing it will say what is wrong
	}
	for _, f := range slices.Backward(candidates) {
		earlier, err := a.outlineOf(p, f, agent)
		if err != nil {
			continue // it is still counted, and --to gives it
		}
		comparison := outline.Compare(earlier, first)
		if comparison.Relation != outline.Lacks {
			continue
		}
		reverse := outline.Compare(first, earlier)
		isFuller := reverse.Relation == outline.Contains || comparison.IsDamaged && reverse.Lost == 0
		isBefore := comparison.Shared == 0 && (first.Start == 0 || earlier.Start <= first.Start)
		switch {
		case isFuller:
			parts[0], first = f, earlier
		case isBefore && isLines(f[0].Path):
			parts, first = slices.Insert(parts, 0, f), earlier
		}
	}
	return parts
}

// join writes copies one after another, each starting on a line of its own.
func (p *pack) join(parts []file, to io.Writer) error {
	out := &lineWatcher{to: to}
	for _, f := range parts {
		if out.isMidLine {
			if _, err := out.Write([]byte("\n")); err != nil {
				return err
			}
		}
		if err := p.extract(f, out); err != nil {
			return err
		}
	}
	return nil
}

type lineWatcher struct {
	to        io.Writer
	isMidLine bool
}

func (w *lineWatcher) Write(data []byte) (int, error) {
	if len(data) > 0 {
		w.isMidLine = data[len(data)-1] != '\n'
	}
	return w.to.Write(data)
}
