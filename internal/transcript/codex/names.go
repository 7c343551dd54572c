package codex

import (
	"encoding/json"

	"lore/internal/transcript"
	"lore/internal/transcript/jsonl"
)

// namesParser reads the list of sessions' names, to which each renaming adds a line.
type namesParser struct{}

func (namesParser) Describe(*transcript.Batch) {}

func (namesParser) Parse(line jsonl.Line, b *transcript.Batch) error {
	var entry struct {
		ID      string `json:"id"`
		Name    string `json:"thread_name"`
		Updated string `json:"updated_at"`
	}
	err := json.Unmarshal(line.Data, &entry)
	if err == nil && entry.ID != "" {
		b.Listings = append(b.Listings, transcript.Listing{Session: entry.ID, Summary: entry.Name, Modified: entry.Updated})
	}
	return err
}
