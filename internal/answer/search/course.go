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
		if _, err := hits[i].addCourse(follower); err != nil {
			return err
		}
	}
	return nil
}

func (h *Hit) addCourse(follower *outcome.Follower) (outcome.Course, error) {
	if h.Kind != KindMessage || h.Type == transcript.Title {
		return outcome.Course{}, nil
	}
	course, err := follower.Follow(h.Row)
	if err != nil {
		return course, err
	}
	h.Outcome = course.Outcome
	isWhatWasAsked := h.Role == transcript.User && h.Type != transcript.Task
	if reason := course.Request; reason != nil && !isWhatWasAsked && reason.MessageID() != h.MessageID {
		question := reason.Question()
		h.Question = &request.Quote{Text: activity.Start(oneLine(question.Text), longestQuestion), MessageID: question.MessageID}
	}
	return course, nil
}
