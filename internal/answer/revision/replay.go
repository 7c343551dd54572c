package revision

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"lore/internal/system/textfile"
	"lore/internal/transcript"
)

// Why a version is partial.
const (
	noCopy         = "no whole copy comes before this edit, so only its new text is known"
	changedOutside = "the file was changed in a way that no call records, and that change is missing"
	editMissing    = "an edit did not apply exactly, and is missing"
	otherResult    = "the client's own diff differs from the replayed edit"
	otherWorktree  = "it builds on the file of another worktree"
	noResult       = "the call has no recorded result, so it may not have been made"
	tabsUnknown    = "it was rebuilt from a diff that shows a tab and two spaces alike"
	notUTF8        = "the client's copy lacks the bytes that were not UTF-8"
	onlyStored     = "; only the index's cut and redacted lines are left"
	changeLost     = "an earlier change is missing: "
)

// A state is what is known of the file at one moment.
type state struct {
	text        string
	isFile      bool // text is the file, perhaps with a doubt; otherwise it is pieces of it, or nothing
	endsUnknown bool // it has LF where the file may have had CRLF
	standing
}

// A standing is how far a state can be trusted.
type standing struct {
	exists   bool
	doubt    string // why it is partial
	replayed bool
	isCopy   bool // the client saw it so, and no call has changed it since
}

// An outline is a state without its text, which is too large to keep for every step.
type outline struct {
	standing
	bytes, lines int
	sum          uint64
}

func (s state) outline() *outline {
	lines := strings.Count(s.text, "\n")
	if s.text != "" && !strings.HasSuffix(s.text, "\n") {
		lines++
	}
	return &outline{s.standing, len(s.text), lines, xxhash.Sum64String(withLF(s.text))}
}

func whole(text string) state {
	return state{text: text, isFile: true, standing: standing{exists: true}}
}

func pieces(text, doubt string) state {
	return state{text: text, standing: standing{exists: true, doubt: doubt}}
}

// doubted keeps the first doubt, from which the others follow.
func (s state) doubted(doubt string) state {
	if s.isFile {
		s.doubt = cmp.Or(s.doubt, doubt)
	}
	return s
}

// rebuild returns what a step found and left, and outlines each step that it replays.
func (h *history) rebuild(last int) (found, left state) {
	first, chain := last, []int{last}
	for !h.standsAlone(first) && h.steps[first].previous >= 0 && (first == last || !h.overwrites(first)) {
		first = h.steps[first].previous
		chain = append(chain, first)
	}
	for _, i := range slices.Backward(chain) {
		s := &h.steps[i]
		if s.previous >= 0 && h.steps[s.previous].path != s.path {
			left.isCopy = false
			left = left.doubted(otherWorktree)
		}
		found, left = h.replay(i, left)
		if !s.changes() {
			continue
		}
		s.left = left.outline()
		if i != first || i == last || h.standsAlone(i) {
			s.found = found.outline()
		}
	}
	return found, left
}

// standsAlone reports whether a step's record says what it found.
func (h *history) standsAlone(i int) bool {
	touches := h.recordOf(i).touches
	return len(touches) > 0 && (touches[0].Old.Known || touches[0].Creates)
}

func (h *history) overwrites(i int) bool {
	return h.steps[i].action == string(transcript.Write) ||
		slices.ContainsFunc(h.recordOf(i).touches, func(t transcript.FileTouch) bool { return t.Action == transcript.Write || t.Creates })
}

func (h *history) replay(i int, now state) (found, left state) {
	s, r := &h.steps[i], h.recordOf(i)
	switch {
	case r.lost != "" && !s.changes():
		return now, now
	case r.lost != "" && now.isFile && !h.overwrites(i):
		left = now.doubted(changeLost + r.lost)
		left.isCopy = false
		return now, left
	case r.lost != "":
		return now, pieces(r.stored, r.lost+onlyStored)
	}
	for n := range r.touches {
		t := &r.touches[n]
		now = h.observe(i, t, now)
		if n == 0 {
			found = now
		}
		if s.changes() {
			now = h.change(i, t, now)
		}
	}
	if s.isPending() {
		now = now.doubted(noResult)
	}
	if found.isCopy && strings.ContainsRune(found.text, '\uFFFD') {
		found = found.doubted(notUTF8)
	}
	return found, now
}

// observe returns the file as a call found it.
func (h *history) observe(i int, t *transcript.FileTouch, now state) state {
	switch {
	case t.Creates, t.MovedFrom != "":
		return state{}
	case t.Old.Known:
		now = h.copied(i, t, t.Old.Text)
		now.isCopy = true
	case t.Action == transcript.Write && len(t.Hunks) > 0:
		text, isExact, ok := undo(withLF(writtenBy(t)), t.Hunks)
		if ok && (!now.isFile || now.doubt != "" || !sameButForTabs(withLF(now.text), text)) {
			now = h.copied(i, t, text)
			now.isCopy = true
			if !isExact {
				now.doubt = tabsUnknown
			}
		}
	case now.isFile && (t.WasStale || t.Lines > 0 && t.Lines != strings.Count(now.text, "\n")+1 || !shows(t.Hunks, oldSide, now.text)):
		return now.doubted(changedOutside)
	}
	return now
}

// copied gives back to a client's copy what it may have dropped, going by the last write.
func (h *history) copied(i int, t *transcript.FileTouch, text string) state {
	s := whole(text)
	if !t.HidesCRLF || strings.Contains(text, "\r\n") {
		return s
	}
	last := h.steps[i].lastWrite
	s.endsUnknown = last < 0 || h.recordOf(last).lost != ""
	if s.endsUnknown {
		return s
	}
	written := writtenBy(&h.recordOf(last).touches[0])
	if isCRLF(written) {
		s.text = withCRLF(text)
	}
	mark, _ := textfile.Mark(written)
	if t.Action == transcript.Read && !strings.HasPrefix(text, mark) {
		s.text = mark + s.text
	}
	return s
}

func writtenBy(t *transcript.FileTouch) string {
	if t.New.Known || len(t.Changes) == 0 {
		return t.New.Text
	}
	return t.Changes[0].After
}

// change returns the file as a call left it.
func (h *history) change(i int, t *transcript.FileTouch, now state) state {
	switch {
	case t.Removes:
		return state{}
	case t.Action == transcript.Write:
		return whole(writtenBy(t))
	case t.New.Known:
		return h.copied(i, t, t.New.Text)
	case t.Creates:
		now = whole("")
	case t.MovedFrom != "":
		return pieces(newText(t.Changes), "the file was moved here, and its earlier versions are under its former name")
	case !now.isFile:
		return pieces(newText(t.Changes), noCopy)
	}
	now.isCopy, now.replayed = false, !t.Old.Known && !t.Creates
	text, ok := edit(now.text, t)
	if !ok {
		return now.doubted(editMissing)
	}
	now.text = text
	if !shows(t.Hunks, newSide, text) {
		return now.doubted(otherResult)
	}
	return now
}

func newText(changes []transcript.Change) string {
	texts := make([]string, len(changes))
	for i, c := range changes {
		texts[i] = c.After
	}
	return joinPieces(texts)
}

func joinPieces(texts []string) string {
	texts = slices.DeleteFunc(texts, func(text string) bool { return text == "" })
	for i := range texts {
		texts[i] = strings.TrimSuffix(texts[i], "\n") + "\n"
	}
	return strings.Join(texts, "[…]\n")
}
