// Package storetest lets tests read a store, and compare two.
package storetest

import (
	"fmt"
	"slices"
	"strings"

	"lore/internal/index/activity"
	"lore/internal/index/fulltext"
	"lore/internal/index/scope"
	"lore/internal/store"
)

// T is what both testing and rapid offer.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// Column returns the values of a one-column query.
func Column(t T, s *store.Store, query string) (values []string) {
	t.Helper()
	must(t, s.Read(func(tx *store.Tx) (err error) {
		values, err = store.Column[string](tx, query)
		return err
	}))
	return values
}

// Dump lists everything that the store says, with row ids replaced by what they stand for.
// That includes the postings of some terms.
func Dump(t T, s *store.Store, terms []string) string {
	const (
		sourceName  = "(SELECT folder || '/' || name FROM source WHERE id = %s)"
		placeName   = "(SELECT dir || '@' || branch FROM place WHERE id = place_id)"
		sessionName = "(SELECT key FROM session WHERE id = session_id)"
	)
	source, payer := fmt.Sprintf(sourceName, "source_id"), fmt.Sprintf(sourceName, "payer_id")
	var lines []string
	for _, table := range [][2]string{
		{"session", "key, project, started_at, ended_at, messages, prose_bytes, gone, dir, branch, title, " + fmt.Sprintf(sourceName, "main_source")},
		{"source", "folder, name, gone, error, read_to, head, hex(proof), CAST(state AS TEXT), " + sessionName +
			", is_subagent, is_automatic, dir, branch, started_at, ended_at, next_seq, messages, prose_bytes, inherited_until, own_since"},
		{"placement", source + ", seq, thread, at, " + placeName + ", prose_before, record_offset, result_offset, owned, " +
			"(SELECT json_array(type, uid, tool, action, outcome, call_id, result_uid, spawned, text, output) FROM whole_message WHERE id = message_id)"},
		{"file_touch JOIN file ON file.id = file_id", "(SELECT uid FROM whole_message WHERE id = message_id), path, action, fingerprint"},
		{"edit JOIN file ON file.id = file_id", "(SELECT uid FROM whole_message WHERE id = message_id), path, hex(lines)"},
		{"undoing JOIN file ON file.id = file_id", source + ", by_seq, edit_seq, path"},
		{"response", source + ", " + payer + ", " + placeName + ", at, key_hash, seq, thread, is_echo, model, tariff, input, output, cache_read, lines, line_output"},
		{"spend", source + ", " + payer + ", " + placeName + ", " + sessionName + ", day, model, first_at, last_at, responses, input, output, max_prompt, hex(packed)"},
		{"project_clue", source + ", seq, kind, value, dir"},
		{"source_repository", source + ", dir, remote, root_commit, head_commit"},
		{"source_place", source + ", " + placeName},
		{"problem", source + ", line, kind, detail"},
		{"thread", source + ", key, agent_type, description, call_id"},
		{"link", source + ", other_session, signal, seq"},
		{"client_cost", source + ", model, seq, at, usd"},
		{"rate_limit", source + ", name, window_minutes, plan, at, used_percent, resets_at"},
	} {
		lines = append(lines, Column(t, s, "SELECT '"+table[0]+" ' || json_array("+table[1]+") FROM "+table[0])...)
	}
	must(t, s.Read(func(tx *store.Tx) error {
		text, err := fulltext.NewReader(tx)
		must(t, err)
		lines = append(lines, fmt.Sprint("text ", text.Docs, text.Bytes))
		everything, err := scope.Filter{}.Resolve(tx)
		must(t, err)
		must(t, activity.Each(tx, everything, func(s *activity.Session) {
			for _, step := range s.Steps {
				names, err := store.Value[string](tx, `SELECT json_array((SELECT folder || name FROM source WHERE id = ?), (SELECT dir || branch FROM place WHERE id = ?),
					(SELECT json_group_array(path) FROM file WHERE id IN (SELECT value FROM json_each(?))))`, step.Source, step.Place, store.List(step.Files))
				must(t, err)
				step.Source, step.Place, step.Files = 0, 0, nil
				lines = append(lines, fmt.Sprintln("step", names, step))
			}
		}))
		for _, term := range terms {
			postings, err := text.Postings(term)
			must(t, err)
			for _, p := range postings {
				doc := text.Doc(p.Doc)
				names, err := store.Value[string](tx, `SELECT json_array((SELECT uid FROM whole_message WHERE id = ?),
					(SELECT key FROM session WHERE id = ?), (SELECT dir || branch FROM place WHERE id = ?))`, p.Doc, doc.Session, doc.Place)
				must(t, err)
				lines = append(lines, fmt.Sprintln("posting", term, names, p.Count, doc.Time, doc.Position, doc.Size, doc.Type, doc.Flags))
			}
		}
		return nil
	}))
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}
