package web

import (
	"lore/internal/answer/rules"
	"lore/internal/answer/top"
	"lore/internal/service"
)

type rulesPage struct {
	Choices []choice
	Found   *rules.Listing
}

func (v *visit) rules() (err error) {
	p := &rulesPage{}
	v.Page = p
	if p.Choices, err = v.historyChoices("All time"); err != nil {
		return err
	}
	p.Found, err = service.Rules(v.Params.Get("all") != "").From(v.snapshot, top.All)
	return err
}
