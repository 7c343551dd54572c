package web

import (
	"errors"
	"html/template"
	"strings"

	"lore/internal/answer/revision"
	"lore/internal/answer/session"
	"lore/internal/answer/top"
	"lore/internal/frontend/markup"
	"lore/internal/service"
)

type versionsPage struct {
	fileHead
	Versions []*revision.Version
	More     string
	Restore  string // the command for the newest whole one
}

func (v *visit) fileVersions() error {
	const step = 20
	named, err := v.findChangedFile()
	if err != nil {
		return err
	}
	p := &versionsPage{fileHead: v.headFile(named, "Versions")}
	limit := v.limit(step)
	listing, err := service.FileVersions(p.File.FullPath()).From(v.snapshot, limit)
	if err != nil {
		return versionError(err)
	}
	p.Versions, p.More = listing.Versions, v.more(limit, listing.LeftOut)
	p.Restore = v.fileCommand("file restore", p.File)
	v.Page = p
	return nil
}

// A versionPage is one version: how it differs from another, or the whole of it.
type versionPage struct {
	fileHead
	*service.FileComparison
	IsDiff         bool
	Changes        template.HTML
	OwnChange      template.HTML // what the version's call did, if that could not be replayed and so is in no diff
	Added, Removed int
	Code           []numberedLine
	Restore        string
}

func (v *visit) fileVersion() error {
	named, err := v.findChangedFile()
	if err != nil {
		return err
	}
	p := &versionPage{fileHead: v.headFile(named, "Versions")}
	p.FileComparison, err = v.snapshot.CompareVersions(p.File.FullPath(), v.Params.Get("id"), v.Params.Get("against"))
	if err != nil {
		return versionError(err)
	}
	p.IsDiff = v.showsDiff(p.FileComparison)
	if p.IsDiff {
		p.Changes = markup.Diff(p.Diff, p.File.Path)
		p.Added, p.Removed = strings.Count(p.Diff, "\n+"), strings.Count(p.Diff, "\n-") // its first line is a hunk's head
	} else {
		for i, code := range markup.Lines(strings.ReplaceAll(p.Version.Text, "\r\n", "\n"), p.File.Path) {
			p.Code = append(p.Code, numberedLine{Number: i + 1, Code: code})
		}
	}
	if p.IsDiff && p.Diff == "" && p.Version.Partial && p.Version.Kind == revision.Edited && p.Against.ID == p.Earlier {
		if p.OwnChange, err = v.changeOf(p.Version.Version); err != nil {
			return err
		}
	}
	p.Restore = v.fileCommand("file restore", p.File) + " " + p.Version.ID
	if p.Version.Partial {
		p.Restore += " --partial"
	}
	v.Page = p
	return nil
}

// changeOf returns the diff that a version's call asked for.
func (v *visit) changeOf(version *revision.Version) (template.HTML, error) {
	c, err := service.WholeConversation(session.View{Session: version.SessionID, Around: version.Key()}).From(v.snapshot, top.Usual)
	if err != nil {
		return "", err
	}
	_, change, _ := strings.Cut(c.Messages[0].Text, "\n")
	return markup.Diff(change, version.Path), nil
}

// showsDiff compares mere pieces of a file only if asked to, since all that they lack would look removed.
func (v *visit) showsDiff(c *service.FileComparison) bool {
	switch show := v.Params.Get("show"); {
	case c.Against == nil, show == "whole":
		return false
	case show == "changes", v.Params.Get("against") != "":
		return true
	}
	return !c.Version.IsPieces && !c.Against.IsPieces
}

func versionError(err error) error {
	if _, ok := errors.AsType[revision.NoVersionError](err); ok || errors.Is(err, revision.ErrNoFile) {
		return notFound(err)
	}
	return err
}
