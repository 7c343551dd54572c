package search

import (
	"slices"

	"lore/internal/index/activity"
	"lore/internal/index/request"
	"lore/internal/store"
	"lore/internal/transcript"
)

// An answer seldom says what it is an answer to, so each hit comes with the request that led to it.

const longestQuestion = 200 // bytes

// addQuestions gives one to each hit that is not itself what the user asked.
func (s *search) addQuestions(hits []Hit) error {
	for i := range hits {
		hit := &hits[i]
		if hit.Kind != KindMessage || hit.Type == transcript.Title || hit.Type == transcript.Prompt || hit.Type == transcript.Command {
			continue
		}
		reason, err := reasonBehind(s.tx, hit.Row)
		if err != nil {
			return err
		}
		if reason != nil && reason.MessageID() != hit.MessageID {
			hit.Question = &request.Quote{Text: activity.Start(oneLine(reason.Text()), longestQuestion), MessageID: reason.MessageID()}
		}
	}
	return nil
}

// reasonBehind returns the request that led to a message, or nil.
func reasonBehind(tx *store.Tx, message int64) (*request.Reason, error) {
	at, _, err := store.First(tx, "SELECT source_id, seq FROM message WHERE id = ?", func(r *activity.Ref) []any { return []any{&r.Source, &r.Seq} }, message)
	if err != nil {
		return nil, err
	}
	log, err := activity.LoadLog(tx, at.Source, 0, at.Seq)
	if err != nil {
		return nil, err
	}
	step := slices.IndexFunc(log.Steps, func(step activity.Step) bool { return step.Seq == at.Seq })
	if step < 0 {
		return nil, nil
	}
	return request.Trace(log.Steps).Behind(&log.Steps[step]).InStore(tx)
}
