package movein

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"lore/internal/index/ingest"
	"lore/internal/index/note"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/transcript"
)

// The plugin read only Claude Code.
const agent = "claude"

var errNotPlugins = errors.New("is not a database of the graph plugin")

func checkIsPlugins(old *store.Tx) error {
	is, err := store.Value[bool](old, `SELECT 1 FROM pragma_table_info('sessions') WHERE name = 'first_user_prompt'
		UNION SELECT 1 FROM pragma_table_info('notes') WHERE name = 'note_type'`)
	if err == nil && !is {
		return errNotPlugins
	}
	return err
}

// rows reads a table, which any version of the plugin may lack, as it may a column: that
// reads as NULL. rest follows the table's name.
func rows[T any](old *store.Tx, table, columns, rest string, fields func(*T) []any, args ...any) ([]T, error) {
	present, err := store.Column[string](old, "SELECT name FROM pragma_table_info(?)", table)
	if err != nil || len(present) == 0 {
		return nil, err
	}
	wanted := strings.Fields(columns)
	for i, name := range wanted {
		if !slices.Contains(present, name) {
			wanted[i] = "NULL"
		}
	}
	return store.All(old, "SELECT "+strings.Join(wanted, ", ")+" FROM "+table+" "+rest, fields, args...)
}

// Import adds the graph plugin's database at path, which is only read.
func Import(im *ingest.Import, path string, cfg *config.Config) error {
	scratch := filepath.Join(cfg.StateDir, "moving-in")
	return store.ReadCopy(path, scratch, func(old *store.Tx) error {
		if err := checkIsPlugins(old); err != nil {
			return fmt.Errorf("%s %w", path, err)
		}
		if err := addNotes(im, old); err != nil {
			return err
		}
		if err := addSideTables(im, old); err != nil {
			return err
		}
		return addSessions(im, old, scratch)
	})
}

func addNotes(im *ingest.Import, old *store.Tx) error {
	type row struct {
		note.Note
		created, updated string
	}
	all, err := rows(old, "notes", "id project_name session_id file_path note_type title body tags created_at updated_at", "ORDER BY 1", func(r *row) []any {
		return []any{&r.ID, &r.ProjectName, &r.SessionID, &r.FilePath, &r.Type, &r.Title, &r.Body, &r.Tags, &r.created, &r.updated}
	})
	notes := make([]note.Exported, len(all))
	for i, r := range all {
		// A time that was typed in wrongly by hand is no reason to lose the note.
		_, _ = r.CreatedAt.UnmarshalText([]byte(r.created)), r.UpdatedAt.UnmarshalText([]byte(r.updated))
		notes[i].Note = r.Note
	}
	if err != nil {
		return err
	}
	if err := im.MergeNotes(notes, nil); err != nil {
		return err
	}
	last, err := rows(old, "sqlite_sequence", "seq", "WHERE name = 'notes'", func(id *int64) []any { return []any{id} })
	if err != nil || len(last) == 0 {
		return err
	}
	return im.Notes.ReserveIDs(last[0])
}

func addSideTables(im *ingest.Import, old *store.Tx) error {
	type listing struct {
		transcript.Listing
		listedIn string
	}
	listings, err := rows(old, "anthropic_session_index",
		"session_id full_path file_mtime_ms first_prompt message_count created modified git_branch project_path is_sidechain source_index_path", "",
		func(l *listing) []any {
			return []any{&l.Session, &l.Path, &l.FileTime, &l.FirstPrompt, &l.Messages, &l.Created, &l.Modified, &l.Branch, &l.Project, &l.Sidechain, &l.listedIn}
		})
	if err != nil {
		return err
	}
	for _, l := range listings {
		if err := im.AddListing(agent, l.listedIn, l.Listing); err != nil {
			return err
		}
	}
	tallies, err := rows(old, "anthropic_stats",
		"last_computed_date first_session_date total_sessions total_messages total_tool_calls active_days_count favorite_model", "",
		func(l *transcript.Lifetime) []any {
			return []any{&l.AsOf, &l.FirstSession, &l.Sessions, &l.Messages, &l.ToolCalls, &l.ActiveDays, &l.FavouriteModel}
		})
	if err != nil {
		return err
	}
	for _, tally := range tallies {
		if err := im.AddLifetime(agent, tally); err != nil {
			return err
		}
	}
	return nil
}
