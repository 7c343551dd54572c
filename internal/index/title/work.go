package title

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"lore/internal/index/activity"
	"lore/internal/text/intent"
	"lore/internal/text/shell"
	"lore/internal/transcript"
)

// withWork adds what was done to a name that does not tell it: one that is vague, or that is of a
// question from which the session went on to something else.
func withWork(name string, isVague bool, turns []turn) string {
	if len(turns) == 0 {
		return name
	}
	log := turns[0].log
	busiest := busiestOf(turns)
	if busiest.edits() == 0 {
		if isVague {
			return joined(cmp.Or(anyPlanned(turns), turns[0].result()), name)
		}
		return name
	}
	work, files := busiest.work(name), mostEdited(log)
	switch {
	case isVague && work != "":
		return joined(work, name)
	case isVague:
		return joined(name, files)
	case !movedOn(name, turns, work+" "+files):
		return name
	case !strings.HasSuffix(name, "?"): // it asked for work, and still leads
		return joined(name, work)
	}
	return joined(cmp.Or(work, files), name)
}

// busiestOf returns the turn with most edits. One that cut into another counts as part of it.
func busiestOf(turns []turn) turn {
	var whole []turn
	for _, t := range turns {
		if last := len(whole) - 1; last >= 0 && t.CutsIn {
			whole[last].steps = t.log.Steps[whole[last].at : t.at+len(t.steps)]
		} else {
			whole = append(whole, t)
		}
	}
	return slices.MaxFunc(whole, func(a, b turn) int { return cmp.Compare(a.edits(), b.edits()) })
}

// work says what a turn's edits were for, in other words than those of a name: its plan, the commit
// that followed, its request, or an earlier commit.
func (t turn) work(name string) string {
	const manyCommits = 3 // of which no one tells the work
	const leastEdits = 5  // a request that led to fewer is more likely a detail
	asked := t.asked()
	if t.Start.Cue == intent.Assent || t.edits() < leastEdits || asked == name || intent.IsVague(asked) {
		asked = ""
	}
	if asked != "" && t.commits() >= manyCommits {
		return cmp.Or(t.planned(), asked)
	}
	return cmp.Or(t.planned(), firstCommit(t.log, t.log.Steps[t.at:]), asked, firstCommit(t.log, t.log.Steps[:t.at]))
}

func (t turn) commits() (n int) {
	for i := range t.steps {
		if t.steps[i].Git&activity.Commits != 0 {
			n++
		}
	}
	return n
}

// movedOn reports whether nearly all the edits were made for later requests, on another subject.
func movedOn(name string, turns []turn, work string) bool {
	const fewOf = 4
	own, all, isFollowUp := 0, 0, true
	for i, t := range turns {
		isFollowUp = isFollowUp && (i == 0 || t.isFollowUp(name))
		if isFollowUp {
			own += t.edits()
		}
		all += t.edits()
	}
	return own*fewOf < all && intent.Echo(work, name) == 0
}

// isFollowUp reports whether a turn goes on with a subject, or brings none of its own.
func (t turn) isFollowUp(subject string) bool {
	if t.Start.Cue == intent.Assent {
		return true
	}
	asked := t.asked()
	return intent.Echo(asked, subject) > 0 || intent.SubstanceOf(asked) == intent.Empty
}

// joined fits two texts in a title, the second in brackets, unless one has the other in it.
func joined(first, second string) string {
	const room, firstsShare = longest - len(" ()"), 72
	switch {
	case strings.Contains(first, second):
		return first
	case strings.Contains(second, first):
		return second
	}
	first = cut(strings.TrimRight(first, ".:"), max(firstsShare, room-utf8.RuneCountInString(second)))
	return first + " (" + cut(strings.TrimSuffix(second, ":"), room-utf8.RuneCountInString(first)) + ")"
}

func (t turn) edits() (n int) {
	for i := range t.steps {
		if changesCode(t.log, &t.steps[i]) {
			n++
		}
	}
	return n
}

// planned returns the heading of the last plan in a turn.
func (t turn) planned() string {
	for i := range slices.Backward(t.steps) {
		if step := &t.steps[i]; step.Type == transcript.Plan && step.Thread == "" {
			return intent.Heading(t.log.Text(step).Text)
		}
	}
	return ""
}

func anyPlanned(turns []turn) string {
	for _, t := range turns {
		if heading := t.planned(); heading != "" {
			return heading
		}
	}
	return ""
}

// mostEdited returns the names of the files that were changed most often.
func mostEdited(log *activity.Log) string {
	const most = 2
	edits := map[string]int{}
	for i := range log.Steps {
		if step := &log.Steps[i]; changesCode(log, step) {
			edits[path.Base(log.File(step, step.Files[0]).Path)]++
		}
	}
	names := slices.SortedFunc(maps.Keys(edits), func(a, b string) int { return cmp.Or(cmp.Compare(edits[b], edits[a]), cmp.Compare(a, b)) })
	return strings.Join(names[:min(len(names), most)], ", ")
}

// firstCommit returns the subject of the first commit that says what it did.
func firstCommit(log *activity.Log, steps []activity.Step) string {
	for i := range steps {
		subject := subjectOf(log, &steps[i])
		if !strings.HasPrefix(subject, "Merge ") && intent.SubstanceOf(subject) == intent.Specific {
			return subject
		}
	}
	return ""
}

// subjectOf returns the subject of the commit that a step made, if it made one.
func subjectOf(log *activity.Log, step *activity.Step) string {
	if len(step.Made) == 0 && step.Git&activity.Commits == 0 {
		return ""
	}
	call := log.Text(step)
	for line := range strings.Lines(call.Output) {
		if made, subject := activity.ParseMade(line); subject != "" && slices.Contains(step.Made, made) {
			return subject
		}
	}
	if step.Outcome != transcript.Succeeded {
		return ""
	}
	if given := SubjectsGiven(call.Text); len(given) > 0 {
		return given[0]
	}
	return ""
}

// SubjectsGiven reads the subjects from a command, since a quiet commit prints none.
func SubjectsGiven(command string) (subjects []string) {
	for _, rest := range strings.Split(command, "git commit")[1:] {
		arguments, document, _ := strings.Cut(rest, "\n")
		arguments, _, _ = strings.Cut(arguments, "&&")
		if strings.Contains(arguments, "<<") {
			subjects = append(subjects, firstLine(document))
		}
	}
	for verb, args := range shell.Git(command) {
		at := slices.IndexFunc(args, isMessageFlag)
		if verb == "commit" && at >= 0 && at+1 < len(args) && !strings.HasPrefix(args[at+1], "$") {
			subjects = append(subjects, firstLine(args[at+1]))
		}
	}
	return slices.DeleteFunc(subjects, func(subject string) bool { return subject == "" })
}

// isMessageFlag allows for switches before it, as in -qam.
func isMessageFlag(arg string) bool {
	return arg == "--message" || strings.HasPrefix(arg, "-") && strings.TrimLeft(arg[1:], "anqsv") == "m"
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line
}
