package service

import (
	"lore/internal/answer/landed"
	"lore/internal/answer/recap"
	"lore/internal/answer/top"
	"lore/internal/index/scope"
)

// UsualWork is the usual length of a recap.
const UsualWork top.Limit = 40

// Recap is the work that was done. Unless it is given a period or a session, it begins with the last working day.
func Recap() Report[*recap.Recap] {
	return Report[*recap.Recap]{needsHistory: true, build: func(s *Snapshot, limit top.Limit) (*recap.Recap, error) {
		if s.filter.isPeriodGiven || s.filter.Session != "" {
			return s.recap(s.In, recap.Query{Limit: limit})
		}
		in, err := recap.SinceLastWorkingDay(s.Tx, s.In, s.call.now)
		if err != nil {
			return nil, err
		}
		r, err := s.recap(in, recap.Query{Limit: limit})
		if err != nil {
			return nil, err
		}
		r.SinceLastWorkingDay = in.From < scope.Days(s.call.now.In(in.Zone), 1).From.UnixMilli()
		return r, nil
	}}
}

// LatestWork is the recap since the last day of the snapshot's period on which an agent worked.
func (s *Snapshot) LatestWork(limit top.Limit) (*recap.Recap, error) {
	if !s.filter.isPeriodGiven {
		return Recap().From(s, limit)
	}
	end := s.call.now
	if to := s.filter.Period.To; !to.IsZero() && to.Before(end) {
		end = to
	}
	latest, err := recap.SinceLastWorkingDay(s.Tx, s.In, end)
	if err != nil {
		return nil, err
	}
	latest.From = max(latest.From, s.In.From)
	latest.To = s.In.To
	return s.recap(latest, recap.Query{Limit: limit})
}

// OpenWork is the work of which something is still unfinished.
func OpenWork() Report[*recap.Recap] {
	return Report[*recap.Recap]{needsHistory: true, recentDays: recap.OpenDays, build: func(s *Snapshot, limit top.Limit) (*recap.Recap, error) {
		return s.recap(s.In, recap.Query{Limit: limit, OnlyOpen: true})
	}}
}

// recap completes a query, and asks it.
func (s *Snapshot) recap(in *scope.Scope, q recap.Query) (*recap.Recap, error) {
	prices, err := s.Prices()
	if err != nil {
		return nil, err
	}
	survey, err := landed.Of(s.Tx, in, s.call.placesToSurvey())
	if err != nil {
		return nil, err
	}
	if err := s.call.updateReverts(s.Tx, in); err != nil {
		return nil, err
	}
	q.Prices, q.Survey, q.Now, q.Limit = prices, survey, s.call.now, q.Limit.Or(UsualWork)
	return recap.Of(s.Tx, in, q)
}
