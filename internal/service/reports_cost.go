package service

import (
	"context"

	"lore/internal/answer/cost"
	"lore/internal/answer/top"
)

// Cost is tokens and dollars, with a row for each value of a dimension. With explain it also has
// each rule on the way to the total. It takes no limit, since its rows must add up to that.
func Cost(by cost.Dimension, explain bool) Report[*cost.Report] {
	return Report[*cost.Report]{isPersonal: by != cost.Person && by != cost.Machine, build: func(s *Snapshot, _ top.Limit) (*cost.Report, error) {
		prices, err := s.Prices()
		if err != nil {
			return nil, err
		}
		r, err := cost.Calculate(s.Tx, s.In, prices, by)
		if err != nil {
			return nil, err
		}
		if explain {
			r.Steps, err = cost.Explain(s.Tx, s.In, prices)
			if err != nil {
				return nil, err
			}
		}
		if by == cost.Block {
			if err := r.AddStanding(s.Tx, s.In, prices, s.call.now); err != nil {
				return nil, err
			}
		}
		return r, nil
	}}
}

// CostCauses are the prompts, subagents, growth and pauses that cost the most.
func CostCauses() Report[*cost.Causes] {
	return Report[*cost.Causes]{build: priced(cost.Why), isPersonal: true}
}

// Unpriced lists the models in the history that have no price. Catching up also brings the rates
// in the SQL views up to date.
func (c *Call) Unpriced(ctx context.Context) (models []cost.Unpriced, err error) {
	err = c.readIn(ctx, Filter{}, nil, func(s *Snapshot) error {
		prices, err := s.Prices()
		if err != nil {
			return err
		}
		models, err = cost.FindUnpriced(s.Tx, s.In, prices)
		return err
	})
	return models, err
}
