package service

import (
	"strings"

	"lore/internal/answer/revision"
	"lore/internal/answer/top"
	"lore/internal/text/redact"
)

// Secrets says what becomes of the secrets in a file's content. That is read from the transcript,
// so unlike the index it has not been redacted.
type Secrets int

const (
	// MaskSecrets is for a screen, for JSON and for a model.
	MaskSecrets Secrets = iota
	// KeepSecrets gives the exact bytes, for a pipe or a file of the user's.
	KeepSecrets
)

// A FileContent is one version of a file.
type FileContent struct {
	*revision.Content
	Text     string `json:"content"`
	Redacted bool   `json:"redacted"` // a secret in it was masked

	IsElsewhere bool `json:"-"` // its path is not the one that was named, as that reads from here
}

func (s *Snapshot) revisionQuery(file string) revision.Query {
	cfg := s.call.config
	return revision.Query{Name: file, PathHere: cfg.FilterPath(file), Scope: s.In, Agents: s.call.agents, StateDir: cfg.StateDir}
}

// FileVersions are the versions of a file that transcripts hold.
func FileVersions(file string) Report[*revision.Listing] {
	return Report[*revision.Listing]{subject: file, build: func(s *Snapshot, limit top.Limit) (*revision.Listing, error) {
		return revision.List(s.Tx, s.revisionQuery(file), limit)
	}}
}

// FileVersion is one version of a file. Without an id it is the newest whole one.
func FileVersion(file, id string, secrets Secrets) Report[*FileContent] {
	return Report[*FileContent]{build: func(s *Snapshot, _ top.Limit) (*FileContent, error) {
		query := s.revisionQuery(file)
		content, err := revision.Get(s.Tx, query, id)
		if err != nil {
			return nil, err
		}
		exact := content.Text
		if secrets != KeepSecrets {
			content.Text = redact.Text(exact)
		}
		return &FileContent{
			Content:     content,
			Text:        content.Text,
			Redacted:    strings.Count(content.Text, redact.Mask) > strings.Count(exact, redact.Mask),
			IsElsewhere: content.Path != query.PathHere,
		}, nil
	}}
}
