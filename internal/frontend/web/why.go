package web

import "lore/internal/service"

func (v *visit) why() (err error) {
	if err := v.assumeOwn(); err != nil {
		return err
	}
	v.Title = "Why it cost that much"
	v.Page, err = service.CostCauses().From(v.snapshot, topRows)
	return err
}
