package ingest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"lore/internal/index/activity"
	"lore/internal/transcript"
)

// ReadLog reads a transcript as the store would keep it, and stores nothing. It is for a hook,
// to which the store may be behind. checkout is the working tree that the session is in.
func ReadLog(agent transcript.Agent, path, checkout string) (*activity.Log, error) {
	log := &activity.Log{Texts: map[int64]activity.Text{}, Files: map[int64]activity.LoggedFile{}}
	steps, numbers := map[int64]activity.Step{}, map[string]int64{}
	for batch, err := range agent.Read(transcript.Source{Path: path}, transcript.Checkpoint{}) {
		if err != nil {
			return nil, err
		}
		for _, m := range prepare(agent.Name(), batch).messages {
			touches := m.touches
			if !touchesCount(m.Message) {
				touches = nil
			}
			for _, t := range touches {
				if numbers[t.Path] == 0 {
					relative, isInside := strings.CutPrefix(t.Path, checkout+"/")
					numbers[t.Path] = int64(len(numbers) + 1)
					log.Files[numbers[t.Path]] = activity.LoggedFile{Path: t.Path, Relative: relative, InProject: isInside}
				}
				m.step.Touch(numbers[t.Path], t.Change)
			}
			if m.Seq >= 0 {
				steps[m.Seq], log.Texts[m.Seq] = m.step, activity.TextOf(m.Message)
			}
		}
		for _, seq := range batch.Retracted {
			delete(steps, seq)
		}
	}
	log.Steps = slices.SortedFunc(maps.Values(steps), func(a, b activity.Step) int { return cmp.Compare(a.Seq, b.Seq) })
	return log, nil
}
