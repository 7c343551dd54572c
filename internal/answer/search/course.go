package search

import (
	"lore/internal/answer/outcome"
	"lore/internal/index/activity"
	"lore/internal/index/request"
	"lore/internal/transcript"
)

// An answer seldom says what it is an answer to, and never how it turned out. So each hit comes with both.

const longestQuestion = 200 // bytes

func (s *search) addCourses(hits []Hit) error {
	follower := outcome.NewFollower(s.tx)
	for i := range hits {
		if err := hits[i].addCourse(follower); err != nil {
			return err
		}
	}
	return nil
}

func (h *Hit) addCourse(follower *outcome.Follower) (err error) {
	if h.Kind != KindMessage || h.Type == transcript.Title {
		return nil
	}
	if h.Course, err = follower.Follow(h.Row); err != nil {
		return err
	}
	h.Outcome = h.Course.Outcome
	isWhatWasAsked := h.Role == transcript.User && h.Type != transcript.Task
	if reason := h.Course.Request; reason != nil && !isWhatWasAsked && reason.MessageID() != h.MessageID {
		question := reason.Question()
		h.Question = &request.Quote{Text: activity.Start(oneLine(question.Text), longestQuestion), MessageID: question.MessageID}
	}
	return nil
}
