package web

import (
	"strings"

	"lore/internal/answer/how"
	"lore/internal/service"
)

type commandsPage struct {
	Query   string
	Problem string // why the query is none
	Found   *how.Commands
	More    string
}

func (v *visit) commands() (err error) {
	p, limit := &commandsPage{Query: v.Params.Get("q")}, v.limit(20)
	v.Page = p
	if strings.TrimSpace(p.Query) == "" {
		return nil
	}
	if problem := how.Check(p.Query); problem != nil { // as when a command is half typed, which is no error
		p.Problem = sentence(problem.Error())
		return nil //nolint:nilerr // the form says so
	}
	p.Found, err = service.Commands(p.Query).From(v.snapshot, limit)
	if err != nil {
		return err
	}
	p.More = v.more(limit, p.Found.LeftOut)
	return nil
}
