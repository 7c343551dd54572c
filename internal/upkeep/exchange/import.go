package exchange

import (
	"errors"
	"fmt"

	"lore/internal/index/dismissal"
	"lore/internal/index/ingest"
	"lore/internal/store"
	"lore/internal/transcript"
)

// IsGraphPlugins reports whether the export is the graph plugin's and has sessions. Only its
// notes can be read.
func (in *Input) IsGraphPlugins() bool {
	return in.manifest.Format == "" && in.sections["sessions"] != nil
}

// An importer is one run of [Input.Into].
type importer struct {
	in          *Input
	im          *ingest.Import
	transcripts map[int]*incoming
	dismissals  dismissal.Translator // has ids only if the export is of format 1

	otherRemotes map[string]string // by working directory, where this machine has another repository at that path
}

type incoming struct {
	transcriptRow
	target              *ingest.Target // nil if the store has it
	messages, responses int
}

// Into merges the export into a store.
func (in *Input) Into(im *ingest.Import) error {
	err := in.mergeNotes(im)
	if err != nil || in.manifest.Format != formatName {
		return err
	}
	i := &importer{in: in, im: im, transcripts: map[int]*incoming{}, dismissals: dismissal.Translator{FormerIDs: map[string]bool{}}}
	for _, step := range []func() error{i.addProjects, i.addDismissals, i.addListings, i.addLifetimes, i.openTranscripts, i.addMessages, i.addResponses} {
		if err := step(); err != nil {
			return err
		}
	}
	for _, t := range i.transcripts {
		if t.messages != t.Messages || t.responses != t.Responses {
			return fmt.Errorf("%s: session %s should have %d messages and %d responses, but has %d and %d; export it again",
				in.name, t.Session, t.Messages, t.Responses, t.messages, t.responses)
		}
	}
	return nil
}

func (i *importer) addDismissals() error {
	return each(i.in, "dismissed_dead_ends", func(d *dismissalRow) error {
		if i.in.manifest.Version == 1 {
			i.dismissals.FormerIDs[d.ID] = true
		}
		return dismissal.Add(i.im.Tx, d.ID)
	})
}

func (i *importer) addListings() error {
	return each(i.in, "session_index", func(l *listingRow) error {
		return i.im.AddListing(l.Agent, l.ListedIn, transcript.Listing{
			Session: l.Session, Path: l.Path, Project: l.Project, Branch: l.Branch, FirstPrompt: l.FirstPrompt, Summary: l.Summary,
			Created: l.Created, Modified: l.Modified, FileTime: l.FileTime, Messages: l.Messages, Sidechain: l.Sidechain,
		})
	})
}

// addLifetimes takes another machine's tally only where there is none, since a tally is of one machine.
func (i *importer) addLifetimes() error {
	hasTally, err := store.Value[bool](i.im.Tx, "SELECT EXISTS (SELECT 1 FROM lifetime)")
	if err != nil || hasTally {
		return err
	}
	return each(i.in, "stats", func(l *lifetimeRow) error {
		return i.im.AddLifetime(l.Agent, transcript.Lifetime{
			AsOf: l.AsOf, FirstSession: l.FirstSession, Sessions: l.Sessions, Messages: l.Messages, ToolCalls: l.ToolCalls,
			ActiveDays: l.ActiveDays, FavouriteModel: l.FavouriteModel,
		})
	})
}

func convert[From, To any](rows []From, to func(From) To) (converted []To) {
	for _, row := range rows {
		converted = append(converted, to(row))
	}
	return converted
}

func (i *importer) openTranscripts() error {
	return each(i.in, "transcripts", func(t *transcriptRow) error {
		if t.Agent == "" || t.Session == "" || t.Name == "" || i.transcripts[t.Number] != nil {
			return errors.New(`it needs an "agent", a "session_id", a "name" and a "transcript" number of its own`)
		}
		origin := ingest.Origin{
			Agent: t.Agent, Session: t.Session, Folder: t.Folder, Name: t.Name, Length: t.Length, Proof: t.Proof,
			Dir: t.Dir, Branch: t.Branch, ClientVersion: t.Version, Subagent: t.IsSubagent, Automatic: t.IsAutomatic,
			InheritedUntil: t.InheritedUntil, StartedAt: int64(t.StartedAt), EndedAt: int64(t.EndedAt),
			ReaderVersion: t.ReaderVersion, Contributor: ingest.Contributor{Machine: t.Machine, Person: t.Person},
		}
		if t.IsPromptsOnly {
			origin.Wholeness = ingest.PromptsOnly
		} else if t.IsPreview {
			origin.Wholeness = ingest.Previews
		}
		repositories := i.repositoriesOf(t)
		i.im.NoteRepositories(repositories)
		target, err := i.im.Open(origin)
		if err != nil {
			return err
		}
		i.transcripts[t.Number] = &incoming{transcriptRow: *t, target: target}
		details := t.Batch()
		if target == nil {
			return i.im.Recaption(origin, details.Captions)
		}
		details.Repositories = repositories
		details.ClientCosts = convert(t.ClientCosts, func(r clientCostRow) transcript.ClientCost { return transcript.ClientCost(r) })
		details.RateLimits = convert(t.RateLimits, func(r rateLimitRow) transcript.RateLimit { return transcript.RateLimit(r) })
		return target.AddKept(nil, nil, details)
	})
}

// A batcher gathers the rows of one transcript that come together.
type batcher struct {
	target    *ingest.Target
	messages  []ingest.KeptMessage
	responses []ingest.KeptResponse
	bytes     int
}

func (b *batcher) flush() (err error) {
	if b.target != nil && b.bytes > 0 {
		err = b.target.AddKept(b.messages, b.responses, transcript.Batch{})
	}
	b.messages, b.responses, b.bytes = b.messages[:0], b.responses[:0], 0
	return err
}

// makeRoom readies the batch for a row of about that size, and returns its transcript.
func (i *importer) makeRoom(b *batcher, at position, bytes int) (t *incoming, err error) {
	const batchBytes, rowBytes = 1 << 20, 400
	t = i.transcripts[at.Transcript]
	if t == nil {
		return nil, fmt.Errorf("the export has no transcript %d", at.Transcript)
	}
	if t.target != b.target || b.bytes > batchBytes {
		err = b.flush()
	}
	b.target, b.bytes = t.target, b.bytes+bytes+rowBytes
	return t, err
}

func (i *importer) addMessages() error {
	var b batcher
	err := each(i.in, "messages", func(m *MessageRow) error {
		kept, err := m.Kept()
		if err != nil {
			return err
		}
		t, err := i.makeRoom(&b, m.position, len(m.Text)+len(m.Output))
		if err != nil {
			return err
		}
		t.messages++
		b.messages = append(b.messages, kept)
		i.dismissals.Add(int64(m.Transcript), &b.messages[len(b.messages)-1].Message)
		return nil
	})
	if err != nil {
		return err
	}
	if err := dismissal.Add(i.im.Tx, i.dismissals.NewIDs...); err != nil {
		return err
	}
	return b.flush()
}

func (i *importer) addResponses() error {
	var b batcher
	err := each(i.in, "responses", func(r *ResponseRow) error {
		kept, err := r.Kept()
		if err != nil {
			return err
		}
		t, err := i.makeRoom(&b, r.position, 0)
		if err != nil {
			return err
		}
		t.responses++
		b.responses = append(b.responses, kept)
		return nil
	})
	if err != nil {
		return err
	}
	return b.flush()
}
