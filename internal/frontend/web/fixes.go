package web

import (
	"errors"
	"html/template"
	"strings"

	"lore/internal/answer/fixes"
	"lore/internal/frontend/markup"
	"lore/internal/frontend/present"
	"lore/internal/service"
	"lore/internal/transcript"
)

type fixesPage struct {
	Query   string
	Problem string // why the query is none
	Fixes   []shownFix
	More    string
}

type shownFix struct {
	*fixes.Fix
	Steps   []curingStep
	Seconds int // from the failure to the pass
}

type curingStep struct {
	Verb, Subject, URL string
	Excerpt            template.HTML
}

func (v *visit) fixes() error {
	p, limit := &fixesPage{Query: v.Params.Get("q")}, v.limit(10)
	v.Page = p
	found, err := service.Fixes(strings.TrimSpace(strings.ReplaceAll(p.Query, "\r\n", "\n"))).From(v.snapshot, limit)
	if errors.Is(err, fixes.ErrNoWords) {
		p.Problem = sentence(err.Error())
		return nil
	}
	if err != nil {
		return err
	}
	for _, fix := range found.Fixes {
		shown := shownFix{Fix: fix, Seconds: int(max(1, (fix.PassedAt-fix.FailedAt)/1000))}
		for _, step := range fix.Cure {
			shown.Steps = append(shown.Steps, v.curingStep(fix, step))
		}
		p.Fixes = append(p.Fixes, shown)
	}
	p.More = v.more(limit, found.LeftOut)
	return nil
}

func (v *visit) curingStep(fix *fixes.Fix, step fixes.Step) curingStep {
	first, _, _ := strings.Cut(step.Text, "\n")
	shown := curingStep{Verb: "Edited", Subject: strings.TrimPrefix(first, fix.Dir+"/"), URL: v.CallURL(fix.SessionID, step.MessageID)}
	excerpt := strings.Join(step.Excerpt, "\n")
	switch {
	case fix.CuredBy == fixes.ByChangedCommand:
		shown.Verb, shown.Subject = "Instead", present.Command(step.Text, "")
	case step.Action == transcript.Shell:
		shown.Verb, shown.Subject = "Ran", present.Shortened(first)
		if excerpt != "" {
			shown.Excerpt = markup.Code(excerpt, "")
		}
	case excerpt != "":
		shown.Excerpt = markup.Diff(excerpt, first)
	}
	return shown
}
