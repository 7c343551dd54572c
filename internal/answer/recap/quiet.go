package recap

import (
	"slices"
	"strings"

	"lore/internal/index/activity"
	"lore/internal/index/title"
	"lore/internal/text/shell"
	"lore/internal/text/words"
)

// This file works out the subjects and hashes of commits that git did not announce, as with commit -q.

// words.ShortHash is the fewest digits by which git names a commit.
// subjectsMeant returns those that a command gives its commits, in words or by the hash of an earlier one.
func (w *Work) subjectsMeant(command string) (subjects []string) {
	given := title.SubjectsGiven(command)
	for verb, args := range shell.Git(command) {
		if verb != "commit" {
			continue
		}
		if reused := w.subjectReused(args); reused != "" {
			subjects = append(subjects, reused)
		} else if len(given) > 0 {
			subjects = append(subjects, given[0])
			given = given[1:]
		}
	}
	return append(subjects, given...)
}

// subjectReused returns the subject that commit -C takes from another commit, or "" if that is not known.
func (w *Work) subjectReused(args []string) string {
	at := slices.Index(args, "-C") + 1
	if at == 0 || at == len(args) || !words.IsHash(args[at]) {
		return ""
	}
	return w.subjects[args[at][:words.ShortHash]]
}

// readLog takes hashes from a log of one line to a commit, if a step printed one after it had committed.
func (w *Work) readLog(s *stint, step *activity.Step) {
	if !s.commits(step) || !logsLast(s.log.Text(step).Text) {
		return
	}
	hashes := map[string][]string{} // by subject
	for line := range strings.Lines(s.log.Text(step).Output) {
		hash, subject, _ := strings.Cut(strings.TrimSpace(line), " ")
		if !words.IsHash(hash) {
			continue
		}
		if strings.HasPrefix(subject, "(HEAD") {
			_, subject, _ = strings.Cut(subject, ") ")
		}
		hashes[subject] = append(hashes[subject], hash)
		w.subjects[hash[:words.ShortHash]] = subject
	}
	repository := s.committedIn(step)
	for i, c := range w.Commits {
		if found := hashes[c.Subject]; len(found) == 1 && c.Repository == repository {
			w.Commits[i].Hash = found[0]
		}
	}
}

// logsLast reports whether a command runs git log after its last commit. An earlier log may show the one that was amended.
func logsLast(command string) (logs bool) {
	for verb := range shell.Git(command) {
		logs = verb == "log" || logs && verb != "commit"
	}
	return logs
}
