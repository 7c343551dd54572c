package web

import (
	"lore/internal/answer/top"
	"lore/internal/service"
)

func (v *visit) rules() (err error) {
	if err := v.assumeOwn(); err != nil {
		return err
	}
	v.Page, err = service.Rules(v.Params.Get("all") != "").From(v.snapshot, top.All)
	return err
}
