package ingest

import (
	"slices"
	"strings"

	"lore/internal/index/activity"
	"lore/internal/index/atlas"
	"lore/internal/index/edits"
	"lore/internal/system/project"
	"lore/internal/text/diff"
	"lore/internal/text/quoted"
	"lore/internal/text/redact"
	"lore/internal/text/shell"
	"lore/internal/text/visible"
	"lore/internal/transcript"
)

// Preparing a batch is the only way that text gets to the writer. It runs on the
// readers' goroutines, and always redacts before it cuts, so that a cut cannot part a
// secret from the marker that gives it away.

type preparedBatch struct {
	*transcript.Batch
	messages     []preparedMessage
	responseKeys []int64
	bytes        int64 // of the source that it covers
	heldBytes    int64 // roughly, of memory
}

type preparedMessage struct {
	*transcript.Message
	uidHash, fingerprint int64
	isFromTranscript     bool // so its text is as this lore keeps it, and not as another store did
	touches              []Touch
	written              []edits.Written
	step                 activity.Step
	clues                []atlas.Clue
}

// A Touch is a file that a message named. Change covers all of an edit, though its diff be cut.
type Touch struct {
	Path   string
	Action transcript.Action
	Change diff.Fingerprint
}

func prepare(agent string, b *transcript.Batch) *preparedBatch {
	p := &preparedBatch{Batch: b, messages: make([]preparedMessage, len(b.Messages))}
	const rowBytes = 400
	p.heldBytes = rowBytes * int64(len(b.Messages)+len(b.Responses)+len(b.Problems))
	for i := range b.Messages {
		m := &b.Messages[i]
		p.messages[i] = prepareMessage(agent, m)
		p.heldBytes += int64(len(m.Text) + len(m.Call.Output))
	}
	for i := range b.Responses {
		p.responseKeys = append(p.responseKeys, scopedHash(agent, b.Responses[i].Key))
	}
	for i := range b.Threads {
		b.Threads[i].Description = clean(b.Threads[i].Description)
	}
	for i := range b.Captions {
		b.Captions[i].Text = clean(b.Captions[i].Text)
	}
	for i := range b.Listings {
		l := &b.Listings[i]
		l.FirstPrompt, l.Summary = clean(l.FirstPrompt), clean(l.Summary)
	}
	for i := range b.Problems {
		b.Problems[i].Detail = clean(b.Problems[i].Detail)
	}
	return p
}

func prepareMessage(agent string, m *transcript.Message) preparedMessage {
	p := preparedMessage{Message: m, uidHash: scopedHash(agent, m.UID), fingerprint: fingerprint(m), isFromTranscript: !m.IsCut}
	cleanTexts(m)
	var script shell.Script
	switch m.Type {
	case transcript.Tool:
		script = cutCall(m)
	case transcript.Notice, transcript.Injected:
		if m.IsRestated {
			m.Text = keepReceipt.cut(m.Text)
		} else if !m.IsCut {
			m.Text = keepNotice.cut(m.Text)
		}
	default:
	}
	p.prepareFiles()
	p.step = activity.StepWith(m, script)
	return p
}

// prepareFiles replaces a message's changes with what is kept of them: a diff, and fingerprints.
func (p *preparedMessage) prepareFiles() {
	var diffs []string
	var written edits.Builder
	mayHaveWritten := edits.MayHaveWritten(&p.Call)
	for _, file := range p.Files {
		t := Touch{Path: project.Join(project.Clean(p.Dir), clean(file.Path)), Action: file.Action}
		file.Changes = slices.Clone(file.Changes)
		for i := range file.Changes {
			change := &file.Changes[i]
			change.Before, change.After = clean(change.Before), clean(change.After)
			if file.Action == transcript.Write {
				t.Change = diff.OfContent(change.After)
			} else {
				t.Change += diff.OfEdit(change.Before, change.After)
			}
			diffs = append(diffs, diff.Between(change.Before, change.After).Show(keepChange.cut))
		}
		p.touches = append(p.touches, t)
		if mayHaveWritten {
			written.AddTouch(t.Path, &file)
		}
	}
	if mayHaveWritten && p.Call.Action == transcript.Shell {
		written.AddScript(p.Dir, p.Text)
	}
	p.Files, p.written = nil, written.Written()
	if len(diffs) > 0 {
		p.Text += "\n" + keepDiffs.cut(strings.Join(diffs, diff.Separator))
	}
}

// cleanTexts takes out of a message's text and output all that must be neither stored nor shown.
func cleanTexts(m *transcript.Message) {
	switch m.Type {
	case transcript.Tool:
		cleanOutput(m)
	case transcript.Notice, transcript.Injected:
		m.Text = visible.StripColours(m.Text)
	default:
	}
	m.Text = clean(m.Text)
}

func cleanOutput(m *transcript.Message) {
	call := &m.Call
	if isOwnCall(m) {
		call.Action, call.Output, call.Preview = transcript.Recall, "", ""
	}
	if m.IsRestated {
		call.Output = ""
	}
	call.Output = clean(visible.StripColours(call.Output))
	call.Preview = clean(visible.StripColours(call.Preview))
}

// cutCall returns the script of a command.
func cutCall(m *transcript.Message) shell.Script {
	call := &m.Call
	switch call.Action {
	case transcript.Shell, transcript.Recall, transcript.Delegate:
	case transcript.Other:
		m.Text = keepArguments.cut(m.Text)
	case transcript.Todo:
		m.Text = keepTodos.cut(m.Text)
	default:
		m.Text = keepToolText.cut(m.Text)
	}
	script := activity.ScriptOf(m)
	keep := cutOutput(m, script)
	call.Preview = keep.cut(call.Preview)
	return script
}

// clean drops NULs, at which other SQLite clients would end the text, and lore's own
// injected text, and redacts the rest.
func clean(text string) string {
	if text == "" {
		return ""
	}
	return redact.Text(quoted.Strip(strings.ReplaceAll(text, "\x00", "")))
}
