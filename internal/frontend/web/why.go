package web

import (
	"lore/internal/answer/cost"
	"lore/internal/service"
)

type whyPage struct {
	Choices []choice
	*cost.Causes
}

func (v *visit) why() error {
	if err := v.keepToOwn(); err != nil {
		return err
	}
	choices, err := v.historyChoices("All time")
	if err != nil {
		return err
	}
	causes, err := service.CostCauses().From(v.snapshot, topRows)
	if err != nil {
		return err
	}
	v.Page, v.Title = &whyPage{choices, causes}, "Why it cost that much"
	return nil
}
