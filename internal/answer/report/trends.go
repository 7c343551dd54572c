package report

import (
	"lore/internal/answer/cost"
	"lore/internal/answer/landed"
	"lore/internal/answer/top"
	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/price"
)

// Trends are what the charts of a scope are drawn from. One pass gives them all.
type Trends struct {
	Total  *Totals
	Days   map[string]*activity.Uses // messages
	Spend  map[DayModel]*cost.Sum
	Tools  top.List[*Tool]
	Edited top.List[FileUses]
}

// A DayModel is one model's use on one day.
type DayModel struct{ Day, Model string }

// FindTrends returns the trends of a scope.
func FindTrends(tx *store.Tx, in *scope.Scope, prices *price.Table, limit top.Limit) (t Trends, err error) {
	files, err := activity.LoadFiles(tx)
	if err != nil {
		return t, err
	}
	tools, edits, reads, days := toolCounts{}, fileCounts{}, fileCounts{}, activity.NewDays(in.Zone)
	t.Total, _, err = total(tx, in, prices, &landed.Survey{}, func(s *activity.Session) {
		tools.add(s)
		days.Add(s)
		countTouches(files, s, edits, reads)
	})
	if err != nil {
		return t, err
	}
	dayOf := cost.TimeKeys(cost.Day, in.Zone)
	t.Days, t.Tools, t.Edited = days.ByDay, tools.list(limit), edits.list(limit, every)
	t.Spend, err = cost.TallyByModel(tx, in, prices, func(model string, at int64) DayModel { return DayModel{dayOf(at), model} })
	return t, err
}
