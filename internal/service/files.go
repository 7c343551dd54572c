package service

import (
	"os"
	"strings"

	"lore/internal/answer/blame"
	"lore/internal/answer/revision"
	"lore/internal/answer/top"
	"lore/internal/system/project"
	"lore/internal/text/diff"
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

// Blame is the sessions behind the lines of a file, which is named as FILE[:LINE[-LINE]].
func Blame(location string) Report[*blame.Blame] {
	return Report[*blame.Blame]{subject: location, build: func(s *Snapshot, _ top.Limit) (*blame.Blame, error) {
		query := blame.Query{Query: s.revisionQuery(location), UserHome: s.call.config.Home}
		if _, err := os.Stat(s.call.mode.filePath(s.call, location)); err != nil { // else the numbers are part of its name
			query.Name, query.Range, err = blame.ParseLocation(location)
			if err != nil {
				return nil, UsageError{err}
			}
		}
		query.PathHere = s.call.mode.filePath(s.call, query.Name)
		found, err := blame.File(s.Tx, query)
		if err != nil {
			return nil, err
		}
		for _, warning := range found.Warnings {
			s.call.Warn(warning)
		}
		return found, nil
	}}
}

// ListBlame is all the lines of a file with their history, and more about those in a range, which may be zero.
func (s *Snapshot) ListBlame(file string, chosen blame.Range) (*blame.Listing, error) {
	query := blame.Query{Query: s.revisionQuery(file), Range: chosen, UserHome: s.call.config.Home}
	query.PathHere = s.call.mode.filePath(s.call, file)
	return blame.List(s.Tx, query)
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
		return newFileContent(content, query, secrets), nil
	}}
}

func newFileContent(content *revision.Content, query revision.Query, secrets Secrets) *FileContent {
	exact := content.Text
	if secrets != KeepSecrets {
		content.Text = redact.Text(exact)
	}
	return &FileContent{
		Content:     content,
		Text:        content.Text,
		Redacted:    strings.Count(content.Text, redact.Mask) > strings.Count(exact, redact.Mask),
		IsElsewhere: content.Path != project.Clean(query.PathHere),
	}
}

// A FileComparison is a version of a file beside another, both with their secrets masked.
type FileComparison struct {
	Version *FileContent
	Against *FileContent // nil if none was named, and none comes before
	Diff    string       // unified, from Against to Version; it does not show line ends
	IsSame  bool         // even in line ends and secrets

	Earlier, Later string // the ids of the version's neighbours, or ""
}

// CompareVersions compares a version of a file with another or, without that id, with the one before.
func (s *Snapshot) CompareVersions(file, id, againstID string) (*FileComparison, error) {
	query := s.revisionQuery(file)
	pair, err := revision.GetPair(s.Tx, query, id, againstID)
	if err != nil {
		return nil, err
	}
	c := &FileComparison{Earlier: pair.Earlier, Later: pair.Later}
	c.IsSame = pair.Against != nil && pair.Against.Text == pair.Version.Text
	c.Version = newFileContent(pair.Version, query, MaskSecrets)
	if pair.Against == nil {
		return c, nil
	}
	c.Against = newFileContent(pair.Against, query, MaskSecrets)
	withLF := strings.NewReplacer("\r\n", "\n")
	c.Diff, err = diff.Unified(withLF.Replace(c.Against.Text), withLF.Replace(c.Version.Text))
	return c, err
}
