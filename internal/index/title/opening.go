package title

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"lore/internal/index/activity"
	"lore/internal/index/request"
	"lore/internal/text/intent"
	"lore/internal/transcript"
)

// Only a session's opening is read, since its title is worked out again as it grows.
const (
	mostSteps    = 512
	mostRequests = 24
)

// A turn is a request and the steps up to the next.
type turn struct {
	*request.Request
	log   *activity.Log
	at    int // where its steps begin among the log's
	steps []activity.Step
}

// ofOpening returns the title of a transcript's first steps, or "" if nobody says anything in it.
// generated is the client's title, if it gave one.
func ofOpening(log *activity.Log, generated string) string {
	turns := turnsOf(log)
	if generated != "" {
		// A client names a session from its first words, before it knows what they point at.
		// The user knows the session by that name, though, so one with any subject stays as it is.
		if len(turns) == 0 || !intent.IsVague(generated) {
			return generated
		}
		if intent.NamesNothing(generated) {
			return cmp.Or(turns[0].lookedUp(generated), withWork(generated, true, turns))
		}
		return cmp.Or(turns[0].lookedUp(generated), generated)
	}
	if planned := firstPlanned(turns); planned != "" {
		return planned
	}
	aside := ""
	for i, t := range turns {
		asked := t.asked()
		if named := t.lookedUp(asked); named != "" {
			return named
		}
		if named := t.lookedUpNext(asked, turns[i+1:]); named != "" {
			return named
		}
		switch substance := intent.SubstanceOf(asked); {
		case substance != intent.Empty && t.isAside(turns[i+1:]):
			aside = cmp.Or(aside, asked)
		case substance == intent.Specific && t.Start.Cue != intent.BareCommand:
			return withWork(asked, intent.IsVague(asked), turns[i:])
		case t.Start.Cue == intent.BareCommand && t.result() == "" && firstCommit(log, log.Steps) == "":
			aside = cmp.Or(aside, asked)
		case substance != intent.Empty:
			// Later requests only follow this one up, and would say less without it.
			return cmp.Or(t.result(), firstCommit(log, log.Steps), withWork(asked, true, turns[i:]))
		case t.result() != "":
			return t.result()
		}
	}
	return cmp.Or(firstCommit(log, log.Steps), aside, firstWords(log))
}

func turnsOf(log *activity.Log) (turns []turn) {
	requests := request.Trace(log.Steps).Requests()
	indexOf := func(r *request.Request) int {
		return slices.IndexFunc(log.Steps, func(s activity.Step) bool { return s.Seq == r.Start.Seq })
	}
	for i, r := range requests[:min(len(requests), mostRequests)] {
		end := len(log.Steps)
		if i+1 < len(requests) {
			end = indexOf(requests[i+1])
		}
		turns = append(turns, turn{r, log, indexOf(r), log.Steps[indexOf(r):end]})
	}
	return turns
}

// firstPlanned returns the heading of a plan, or the /goal, that came before any code was changed.
func firstPlanned(turns []turn) string {
	const firstFew = 3
	for _, t := range turns[:min(len(turns), firstFew)] {
		for i := range t.steps {
			switch step := &t.steps[i]; {
			case step.Thread != "":
			case step.Type == transcript.Plan:
				if heading := intent.Heading(t.log.Text(step).Text); intent.SubstanceOf(heading) == intent.Specific {
					return heading
				}
			case i == 0 && step.Cue == intent.FullCommand:
				if name, goal := intent.CutCommand(t.log.Text(step).Text); name == "/goal" && intent.SubstanceOf(goal) != intent.Empty {
					return intent.Gist(goal)
				}
			case changesCode(t.log, step):
				return ""
			}
		}
	}
	return ""
}

// asked returns the gist of a turn's request. That of a command with a subject is the subject.
func (t turn) asked() string {
	text := t.log.Text(&t.steps[0]).Text
	switch {
	case t.Start.Cue == intent.BareCommand, t.Start.Cue == intent.FullCommand:
		name, arguments := intent.CutCommand(text)
		gist := intent.Gist(arguments)
		if intent.SubstanceOf(gist) == intent.Specific {
			return gist
		}
		return strings.TrimSpace(name + " " + gist)
	case t.Start.Type == transcript.Plan:
		return cmp.Or(intent.Heading(text), intent.Goal(text))
	case t.Start.Cue == intent.Assent && t.Proposal.Exists():
		return t.accepted()
	}
	return intent.Gist(text)
}

// accepted returns what a turn's "yes" was about. The reply that it answers may be the first thing
// in a transcript, whose opening says more of the subject than its closing offer does.
func (t turn) accepted() string {
	if t.Earlier != nil {
		return t.InLog(t.log).Accepted.Text
	}
	for i := range t.log.Steps[:t.at] {
		if step := &t.log.Steps[i]; step.Type == transcript.Reply || step.Type == transcript.Report {
			if heading := intent.Heading(t.log.Text(step).Text); heading != "" {
				return heading
			}
		}
	}
	return t.InLog(t.log).Accepted.Text
}

// result returns the heading of the reply that ended a turn, or else the subject of its commit.
func (t turn) result() string {
	if reply := t.lastReply(); reply != nil && !t.changesCode() {
		const leastWords = 4 // a shorter one names a section, and not the subject
		heading := intent.Heading(t.log.Text(reply).Text)
		if intent.SubstanceOf(heading) == intent.Specific && len(strings.Fields(heading)) >= leastWords {
			return heading
		}
	}
	return firstCommit(t.log, t.steps)
}

// lookedUp joins a request to the title of the ticket or pull request that it does little but point at,
// if one of the turn's first calls fetched it.
func (t turn) lookedUp(asked string) string {
	number := intent.Referenced(asked)
	if _, argument := intent.CutCommand(asked); strings.HasPrefix(asked, "/") && isNumber(argument) {
		number = argument
	}
	return t.fetched(number, asked)
}

// lookedUpNext is lookedUp for a request that named nothing, so that the agent asked which was meant.
func (t turn) lookedUpNext(asked string, later []turn) string {
	if len(later) == 0 || t.changesCode() || intent.SubstanceOf(asked) != intent.Routine {
		return ""
	}
	answer := strings.TrimSpace(t.log.Text(&later[0].steps[0]).Text)
	number := strings.TrimPrefix(answer, "#")
	if !isNumber(number) {
		return ""
	}
	return later[0].fetched(number, asked+" "+answer)
}

// isNumber leaves out a single digit, which is more often a choice.
func isNumber(word string) bool { return len(word) > 1 && strings.Trim(word, "0123456789") == "" }

// fetched joins a request to the title that one of the turn's first calls fetched by a number.
func (t turn) fetched(number, asked string) string {
	const firstFew = 6
	for i, calls := 0, 0; number != "" && i < len(t.steps) && calls < firstFew; i++ {
		if step := &t.steps[i]; step.Type == transcript.Tool && (step.Action == transcript.Shell || step.Action == transcript.Other) {
			calls++
			call := t.log.Text(step)
			if title := titleField(call.Output); strings.Contains(call.Text, number) && intent.SubstanceOf(title) == intent.Specific {
				return joined(title, asked)
			}
		}
	}
	return ""
}

// titleField reads the first field called title, of JSON that may be cut short or of "name: value" lines.
func titleField(output string) string {
	if _, rest, found := strings.Cut(output, `"title":`); found {
		var title string
		if json.NewDecoder(strings.NewReader(rest)).Decode(&title) == nil {
			return title
		}
	}
	_, rest, _ := strings.Cut("\n"+output, "\ntitle:")
	title, _, _ := strings.Cut(rest, "\n")
	return strings.TrimSpace(title)
}

// isAside reports whether a turn is a short question that the agent answered without looking at
// anything, and the work came from a later request.
func (t turn) isAside(later []turn) bool {
	const short = 40
	if !slices.ContainsFunc(later, turn.changesCode) || later[0].Start.Cue == intent.Assent {
		return false
	}
	text := t.log.Text(&t.steps[0]).Text
	return len(text) < short && !intent.Directs(text) && !slices.ContainsFunc(t.steps, func(s activity.Step) bool { return s.Type == transcript.Tool })
}

func (t turn) lastReply() *activity.Step {
	for i := range slices.Backward(t.steps) {
		if step := &t.steps[i]; step.Type == transcript.Reply && step.Thread == "" {
			return step
		}
	}
	return nil
}

func (t turn) changesCode() bool { return t.edits() > 0 }

// changesCode leaves out markdown, in which agents draft their plans.
func changesCode(log *activity.Log, step *activity.Step) bool {
	return step.Changes() && path.Ext(log.File(step, step.Files[0]).Path) != ".md"
}

// firstWords is the last resort: the first prompt or task, or else a command.
func firstWords(log *activity.Log) string {
	var task, command *activity.Step
	for i := range log.Steps {
		switch step := &log.Steps[i]; {
		case step.Type == transcript.Prompt:
			return log.Text(step).Text
		case step.Type == transcript.Task, step.Type == transcript.Plan, step.Cue == intent.FullCommand:
			task = cmp.Or(task, step)
		case step.Type == transcript.Command:
			command = step
		}
	}
	if first := cmp.Or(task, command); first != nil {
		return log.Text(first).Text
	}
	return ""
}
