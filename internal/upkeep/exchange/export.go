package exchange

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"time"

	"lore/internal/answer/graph"
	"lore/internal/index/note"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/price"
	"lore/internal/system/project"
	"lore/internal/text/markdown"
)

// An Export writes what a scope holds, a row at a time.
type Export struct {
	Tx          *store.Tx
	In          *scope.Scope
	Prices      *price.Table
	Now         time.Time
	LoreVersion string

	// What was written.
	Rows            map[string]int // by section
	LargeSessions   int            // left out of the pairs
	UntoldDeletions int            // of notes, which a list with no note in it cannot carry

	isSalvage   bool // the store is damaged
	transcripts []transcriptRow
}

// An array is a JSON array being written, a row to a line.
type array struct {
	out     io.Writer
	rows    int
	buffer  bytes.Buffer
	encoder *json.Encoder
}

func add[T any](a *array, row T) error {
	a.buffer.Reset()
	a.rows++
	if a.rows > 1 {
		a.buffer.WriteByte(',')
	}
	a.buffer.WriteByte('\n')
	if err := a.encoder.Encode(row); err != nil {
		return err
	}
	_, err := a.out.Write(bytes.TrimSuffix(a.buffer.Bytes(), []byte("\n")))
	return err
}

func addAll[T any](a *array, rows []T) error {
	for _, row := range rows {
		if err := add(a, row); err != nil {
			return err
		}
	}
	return nil
}

type section struct {
	name  string
	write func(*array) error
}

func (e *Export) count(name string, rows int) {
	if e.Rows == nil {
		e.Rows = map[string]int{}
	}
	e.Rows[name] = rows
}

func (e *Export) writeArray(w io.Writer, s section, end string) error {
	out := &array{out: w}
	out.encoder = json.NewEncoder(&out.buffer)
	out.encoder.SetEscapeHTML(false)
	if _, err := io.WriteString(w, "["); err != nil {
		return err
	}
	if err := s.write(out); err != nil {
		return err
	}
	e.count(s.name, out.rows)
	_, err := io.WriteString(w, "\n]"+end)
	return err
}

// writeObject writes the members of head, and then the sections.
func writeObject[T any](e *Export, w io.Writer, head T, sections []section) error {
	members, err := json.Marshal(head)
	if err != nil {
		return err
	}
	if _, err := w.Write(bytes.TrimSuffix(members, []byte("}"))); err != nil {
		return err
	}
	for _, s := range sections {
		if _, err := fmt.Fprintf(w, ",\n%q:", s.name); err != nil {
			return err
		}
		if err := e.writeArray(w, s, ""); err != nil {
			return err
		}
	}
	_, err = io.WriteString(w, "}\n")
	return err
}

func (e *Export) pairs() (pairs []graph.Pair, err error) {
	in, err := e.heldHere()
	if err != nil {
		return nil, err
	}
	pairs, e.LargeSessions, err = graph.AllPairs(e.Tx, in)
	return pairs, err
}

func (e *Export) pairsSection() section {
	return section{"file_cooccurrences", func(out *array) error {
		pairs, err := e.pairs()
		if err != nil {
			return err
		}
		return addAll(out, pairs)
	}}
}

// withHistory returns the sections that an import reads, after the sessions and others.
func (e *Export) withHistory(others ...section) []section {
	return append(append([]section{{"sessions", e.writeSessions}, {"notes", e.writeNotes}, {"deleted_notes", e.writeDeletedNotes}}, others...),
		section{"repositories", e.writeRepositories}, section{"worktrees", e.writeWorktrees},
		section{"clones", e.writeClones}, section{"project_choices", e.writeChoices},
		section{"session_index", e.writeListings}, section{"stats", e.writeLifetimes}, section{"dismissed_dead_ends", e.writeDismissals},
		section{"transcripts", e.perTranscript(e.writeTranscript)},
		section{"messages", e.perTranscript(e.writeMessages)}, section{"responses", e.perTranscript(e.writeResponses)})
}

func (e *Export) allSections() []section {
	return e.withHistory(section{"tool_calls", e.callsWhere(false)}, section{"errors", e.callsWhere(true)}, e.pairsSection())
}

// NotesMarkdown writes the notes as a document.
func (e *Export) NotesMarkdown(w io.Writer) error {
	notes, err := note.List(e.Tx, e.In, note.Query{})
	if err != nil {
		return err
	}
	notes = slices.DeleteFunc(notes, isPulled)
	e.count("notes", len(notes))
	if _, err := fmt.Fprintf(w, "# lore notes, exported %s\n", note.TimeOf(e.Now)); err != nil {
		return err
	}
	for _, n := range notes {
		var entry bytes.Buffer
		fmt.Fprintf(&entry, "\n## #%d [%s] %s\n\n", n.ID, markdown.Line(n.Type), markdown.Phrase(n.Title))
		for _, fact := range [][2]note.Optional{{"project", n.ProjectName}, {"session", n.SessionID}, {"file", n.FilePath}, {"tags", n.Tags}} {
			if fact[1] != "" {
				fmt.Fprintf(&entry, "- %s: %s\n", fact[0], markdown.Line(string(fact[1])))
			}
		}
		fmt.Fprintf(&entry, "- created: %s\n", n.CreatedAt)
		if n.Body != "" {
			fmt.Fprintf(&entry, "\n%s\n", markdown.Prose(string(n.Body)))
		}
		if _, err := entry.WriteTo(w); err != nil {
			return err
		}
	}
	return nil
}

// SessionsJSON writes the main sessions, newest first.
func (e *Export) SessionsJSON(w io.Writer) error {
	return e.writeArray(w, section{"sessions", e.writeSessions}, "\n")
}

// SessionsCSV writes the chief columns of the main sessions, newest first.
func (e *Export) SessionsCSV(w io.Writer) error {
	rows, err := e.sessions()
	if err != nil {
		return err
	}
	e.count("sessions", len(rows))
	out := NewCSV(w)
	if err := out.Header("id", "project_name", "model", "start_time", "duration_active_seconds", "total_input_tokens", "total_output_tokens"); err != nil {
		return err
	}
	for _, s := range rows {
		if err := out.Row(text(s.ID), text(s.Project), text(s.Model), instant(s.StartedAt), number(s.ActiveSeconds), number(s.Input), number(s.Output)); err != nil {
			return err
		}
	}
	return out.Flush()
}

// PairsJSON writes the pairs of files, the commonest first.
func (e *Export) PairsJSON(w io.Writer) error { return e.writeArray(w, e.pairsSection(), "\n") }

// PairsCSV writes the pairs of files, the commonest first.
func (e *Export) PairsCSV(w io.Writer) error {
	pairs, err := e.pairs()
	if err != nil {
		return err
	}
	e.count("file_cooccurrences", len(pairs))
	out := NewCSV(w)
	if err := out.Header("file_a", "file_b", "session_count", "last_seen"); err != nil {
		return err
	}
	for _, p := range pairs {
		if err := out.Row(text(p.A), text(p.B), number(p.Sessions), instant(p.LastSeen)); err != nil {
			return err
		}
	}
	return out.Flush()
}

// ProjectName returns the name of the project that the scope is of.
func (e *Export) ProjectName() string {
	if len(e.In.Projects) > 0 {
		return project.Name(e.In.Projects[0])
	}
	return e.In.Filter.Project
}

// Project writes a scope that is one project, with its history.
func (e *Export) Project(w io.Writer) error {
	type head struct {
		manifest
		Project    string    `json:"project"`
		ExportedAt note.Time `json:"exported_at"`
	}
	type fileRow struct {
		Path     string `json:"path"`
		Sessions int    `json:"sessions"`
	}
	m, err := e.manifest()
	if err != nil {
		return err
	}
	return writeObject(e, w, head{m, e.ProjectName(), note.TimeOf(e.Now)}, e.withHistory(section{"files", func(out *array) error {
		in, err := e.heldHere()
		if err != nil {
			return err
		}
		files, err := graph.FileUses(e.Tx, in)
		if err != nil {
			return err
		}
		for _, f := range files {
			if err := add(out, fileRow{f.FullPath(), f.Sessions}); err != nil {
				return err
			}
		}
		return nil
	}}))
}

// All writes everything as one object.
func (e *Export) All(w io.Writer) error {
	m, err := e.manifest()
	if err != nil {
		return err
	}
	return writeObject(e, w, m, e.allSections())
}

// A File is one file of a folder.
type File struct {
	Name  string
	Write func(io.Writer) error
}

// AllFiles returns everything as the files of a folder. The manifest is last, so a folder
// that has it is whole.
func (e *Export) AllFiles() (files []File) {
	for _, s := range e.allSections() {
		files = append(files, File{s.name + ".json", func(w io.Writer) error { return e.writeArray(w, s, "\n") }})
	}
	return append(files, File{manifestFile, func(w io.Writer) error {
		m, err := e.manifest()
		if err != nil {
			return err
		}
		return json.NewEncoder(w).Encode(m)
	}})
}
