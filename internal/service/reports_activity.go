package service

import (
	"os"

	"lore/internal/answer/dashboard"
	"lore/internal/answer/report"
	"lore/internal/answer/top"
	"lore/internal/index/scope"
)

// Dashboard is the summary that lore shows when it is run alone.
func Dashboard() Report[*dashboard.Dashboard] {
	return Report[*dashboard.Dashboard]{isPersonal: true, build: func(s *Snapshot, _ top.Limit) (*dashboard.Dashboard, error) {
		prices, err := s.Prices()
		if err != nil {
			return nil, err
		}
		d, err := dashboard.Build(s.Tx, s.In, s.filter.Period, prices, s.call.now.In(s.In.Zone))
		if err != nil {
			return nil, err
		}
		if workDir, err := os.Getwd(); err == nil && !s.call.service.Demo {
			d.Sweep = dashboard.Sweep(s.call.config, workDir)
		}
		return d, nil
	}}
}

// Hotspots are the files that were changed and read the most.
func Hotspots() Report[*report.Hotspots] {
	return Report[*report.Hotspots]{build: scoped(report.FindHotspots), recentDays: report.HotspotDays, needsHistory: true}
}

// Loops are where work went in circles.
func Loops() Report[*report.Loops] {
	return Report[*report.Loops]{build: scoped(report.FindLoops), isPersonal: true, recentDays: report.LoopDays, needsHistory: true}
}

// Health is how sessions ended, and what went wrong in them.
func Health() Report[*report.Health] {
	return Report[*report.Health]{build: surveyed(report.CheckHealth), isPersonal: true, recentDays: report.HealthDays, needsHistory: true}
}

// Story is the overview of a project or period.
func Story() Report[*report.Overview] {
	return Report[*report.Overview]{build: surveyed(report.Summarise), isPersonal: true, needsHistory: true}
}

// Tools has a row for each tool.
func Tools() Report[*report.Breakdown[*report.Tool]] {
	return Report[*report.Breakdown[*report.Tool]]{build: scoped(report.ByTool), isPersonal: true, needsHistory: true}
}

// Chains has a row for each pair of tools that were called one after the other.
func Chains() Report[*report.Breakdown[*report.Chain]] {
	return Report[*report.Breakdown[*report.Chain]]{build: scoped(report.ByChain), isPersonal: true, needsHistory: true}
}

// Models has a row for each model.
func Models() Report[*report.Breakdown[*report.Model]] {
	return Report[*report.Breakdown[*report.Model]]{build: priced(report.ByModel), isPersonal: true, needsHistory: true}
}

// Projects has a row for each project.
func Projects() Report[*report.Breakdown[*report.Project]] {
	return Report[*report.Breakdown[*report.Project]]{build: priced(report.ByProject), isPersonal: true, needsHistory: true}
}

// Comparison sets two parts of history side by side. It goes by these filters alone.
func Comparison(a, b scope.Filter) Report[*report.Comparison] {
	return Report[*report.Comparison]{needsHistory: true, build: func(s *Snapshot, _ top.Limit) (*report.Comparison, error) {
		inA, err := s.side(a)
		if err != nil {
			return nil, err
		}
		inB, err := s.side(b)
		if err != nil {
			return nil, err
		}
		prices, err := s.Prices()
		if err != nil {
			return nil, err
		}
		return report.Compare(s.Tx, inA, inB, prices, s.call.placesToSurvey())
	}}
}

func (s *Snapshot) side(filter scope.Filter) (*scope.Scope, error) {
	in, err := s.call.resolveKnown(s.Tx, filter)
	if err != nil {
		return nil, err
	}
	return in.OwnUnlessAsked(s.Tx)
}
