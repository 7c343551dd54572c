package web

import (
	"errors"
	"html/template"
	"strings"

	"lore/internal/answer/revision"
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
	p.Restore = v.fileCommand("file restore", p.File) + " " + p.Version.ID
	if p.Version.Partial {
		p.Restore += " --partial"
	}
	v.Page = p
	return nil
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
