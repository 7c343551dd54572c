package ingest

import (
	"lore/internal/index/activity"
	"lore/internal/index/atlas"
	"lore/internal/index/derive"
	"lore/internal/index/edits"
	"lore/internal/index/spend"
	"lore/internal/text/redact"
	"lore/internal/text/verdict"
	"lore/internal/text/words"
	"lore/internal/transcript"
)

// A derivation is one judgement about the facts. The writer keeps it current as a source grows.
// When its version rises, the worker makes it again for each source (remake.go).
type derivation struct {
	name    string
	version int64

	// tables hold its rows by source_id. A source's rows go with the source, and before remake.
	tables []string

	// remake makes it for one source, from what is stored. It may leave work for [writer.updateDerived].
	remake func(w *writer, source int64) error

	// finish, if set, follows the last source.
	finish func(w *writer) error

	// wantsTranscript says that the stored rows are second best, so a source is read again where
	// its transcript is on disk or in the archive.
	wantsTranscript bool

	// readsText says that it must be made again when newer redaction changes a source's text.
	readsText bool

	// agent, if set, says that it concerns only that agent's sources.
	agent string
}

// derivations lists them all. For one source they are made in this order.
func derivations(agents []transcript.Agent) []derivation {
	var readers []derivation
	for _, agent := range agents {
		// What a reader made of a transcript stands, if there is none to read again.
		readers = append(readers, derivation{name: "reader " + agent.Name(), version: int64(agent.Version()), wantsTranscript: true, agent: agent.Name()})
	}
	return append(readers,
		derivation{name: "redaction", version: redact.Version, remake: (*writer).redactSource, finish: (*writer).finishRedaction, wantsTranscript: true},
		derivation{name: "words", version: words.Version, remake: (*writer).reindexSource, finish: (*writer).reindexWritten},
		derivation{name: "verdict", version: verdict.Version, remake: (*writer).remakeVerdicts, wantsTranscript: true},
		derivation{name: "edits", version: edits.Version, remake: (*writer).remakeEdits, wantsTranscript: true},
		derivation{name: "activity", version: activity.Version, tables: []string{"activity", "undoing", "failure"}, remake: (*writer).remakeActivity, readsText: true},
		derivation{name: "spend", version: spend.Version, tables: []string{"spend"}, remake: (*writer).remakeSpend},
		derivation{name: "project", version: atlas.CluesVersion, tables: []string{"project_clue", "source_project"}, remake: (*writer).remakeClues, readsText: true},
		derivation{name: "session", version: sessionVersion, remake: (*writer).remakeSession, readsText: true},
	)
}

func (d derivation) asVersion() derive.Version {
	return derive.Version{Name: d.name, Number: d.version, Agent: d.agent}
}

func versionsOf(list []derivation) []derive.Version {
	versions := make([]derive.Version, len(list))
	for i, d := range list {
		versions[i] = d.asVersion()
	}
	return versions
}
