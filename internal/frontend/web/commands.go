package web

import (
	"strconv"

	"lore/internal/answer/how"
	"lore/internal/answer/top"
	"lore/internal/service"
)

type commandsPage struct {
	Query   string
	Choices []choice
	Found   *how.Commands
	More    string
}

func (v *visit) commands() (err error) {
	const step, most = 20, 500
	p, limit := &commandsPage{Query: v.Params.Get("q")}, max(1, v.number("limit", step, most))
	v.Page = p
	if p.Choices, err = v.historyChoices("All time"); err != nil || p.Query == "" {
		return err
	}
	p.Found, err = service.Commands(p.Query).From(v.snapshot, top.Limit(limit))
	if err != nil {
		return err
	}
	if p.Found.LeftOut > 0 && limit < most {
		p.More = v.Again("limit", strconv.Itoa(2*limit))
	}
	return nil
}
