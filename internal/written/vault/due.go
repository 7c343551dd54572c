package vault

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"lore/internal/written/trigger"
)

// The keys of a note's conditions, of a profile's files, and of how those stood.
const (
	afterKey    = "revisit-after"
	changedKey  = "revisit-when-changed"
	versionKey  = "revisit-when-version"
	keyFilesKey = "key-files"
	baselineKey = "baseline"
)

// How long git is waited for: by an agent, and by a person.
const (
	hookGitTimeout    = 500 * time.Millisecond
	commandGitTimeout = time.Minute
)

// A watch tests notes against the project that a session is in.
type watch struct {
	*Vault
	session  Session
	checkout *trigger.Checkout
	profiles []*Note // read when first needed
}

func (v *Vault) watch(s Session, gitTimeout time.Duration) *watch {
	return &watch{Vault: v, session: s, checkout: trigger.At(s.Dir, gitTimeout)}
}

// A verdict is what the tests of a note found.
type verdict struct {
	reasons []string // why it is due, or may be stale
	faults  []string // what could not be tested, and why
}

func (v *verdict) add(key, evidence string, err error) {
	if err != nil {
		v.faults = append(v.faults, key+": "+strings.Join(strings.Fields(err.Error()), " "))
	} else if evidence != "" {
		v.reasons = append(v.reasons, evidence)
	}
}

// mayComeDue reports whether a note is of a kind that waits, and is not closed.
func (n *Note) mayComeDue() bool {
	switch n.folder() {
	case "deferred":
		return n.isWaiting() || n.Status() == ""
	case "dead-ends", "radar":
		return n.isActive()
	}
	return false
}

func (n *Note) isProfile() bool { return holdsProfiles(n.folder()) }

func holdsProfiles(folder string) bool { return folder == "subsystems" || folder == "areas" }

// DatesCome says which of a note's dates have come. They are the conditions that need no project.
func (n *Note) DatesCome(today string) []string { return n.testDates(today).reasons }

func (n *Note) testDates(today string) (found verdict) {
	if !n.mayComeDue() {
		return found
	}
	dates := n.List(afterKey)
	if len(dates) > 0 && dayOf(dates[0]) == "" { // free text, whose commas separate nothing
		dates = []string{n.Text(afterKey)}
	}
	for _, date := range dates {
		if day := dayOf(date); day == "" {
			found.add(afterKey, "", fmt.Errorf("%q is not a date such as 2026-03-14", date))
		} else if day <= today {
			found.add(afterKey, "its date, "+day+", has come", nil)
		}
	}
	return found
}

// projectOf returns the project that a note names, else the one that its subsystems' profiles agree on.
func (w *watch) projectOf(n *Note) string {
	if name := n.Word("project"); name != "" || n.Subsystems() == nil {
		return name
	}
	if w.profiles == nil {
		w.profiles = w.notes("subsystems", "areas")
	}
	var names []string
	for _, profile := range w.profiles {
		if slices.ContainsFunc(n.Subsystems(), profile.goesBy) {
			names = append(names, profile.Word("project"))
		}
	}
	names = slices.Compact(names)
	if len(names) != 1 {
		return ""
	}
	return names[0]
}

// isHere reports whether a name is one of the session's project.
func (w *watch) isHere(name string) bool { return w.isNamed(w.session, name) }

// baseline returns the recorded one, unless somebody has since given a profile a later date by hand.
func (n *Note) baseline() trigger.Baseline {
	b, touched := trigger.ParseBaseline(n.List(baselineKey)), dayOf(n.Name("last-touched"))
	if touched > b.Day || b.Day == "" {
		return trigger.Baseline{Day: cmp.Or(touched, n.Date()), Origin: b.Origin}
	}
	return b
}

// test tests an open note's conditions, or a profile's key files.
func (w *watch) test(n *Note) verdict {
	found, filesKey, versions := n.testDates(w.Today), changedKey, n.List(versionKey)
	if n.isProfile() {
		filesKey, versions = keyFilesKey, nil
	} else if !n.mayComeDue() {
		return found
	}
	for _, key := range []string{afterKey, changedKey, versionKey} {
		if n.IsMap(key) {
			found.add(key, "", errors.New("it is a map; write a list, such as [a, b]"))
		}
	}
	files := n.List(filesKey)
	if len(files)+len(versions) == 0 {
		return found
	}
	name, since := w.projectOf(n), n.baseline()
	var elsewhere string
	if name == "" {
		elsewhere = "it names none, so there is no telling whose files it means; add project: NAME"
	} else if !w.isHere(name) {
		elsewhere = "run lore review in " + name + " to test it"
	} else if here := w.testHere(filesKey, files, versions, since); here.reasons != nil && w.checkout.IsOther(since, w.origin(w.session)) {
		elsewhere = "it was written in another repository named " + name + "; if it is this one, run lore touch"
	} else {
		return verdict{append(found.reasons, here.reasons...), append(found.faults, here.faults...)}
	}
	if !n.isProfile() { // most profiles are of other projects, and ask for nothing
		found.faults = append(found.faults, "project: "+elsewhere)
	}
	return found
}

func (w *watch) testHere(filesKey string, files, versions []string, since trigger.Baseline) (found verdict) {
	for _, written := range files {
		file, err := trigger.CleanPath(written)
		if err != nil {
			found.add(filesKey, "", err)
			continue
		}
		if filesKey == keyFilesKey && w.checkout.IsFolder(file) {
			continue
		}
		evidence, err := w.checkout.Changed(file, since)
		found.add(filesKey, evidence, err)
	}
	for _, written := range versions {
		wanted, err := trigger.ParseWanted(written)
		if err != nil {
			found.add(versionKey, "", err)
			continue
		}
		evidence, err := w.checkout.Reached(wanted)
		found.add(versionKey, evidence, err)
	}
	return found
}

// A Due is a note whose condition holds.
type Due struct {
	*Note
	Reasons []string
}

// Due returns the due notes of the session's project and of none, newest first. It does not
// test those that skip picks.
func (r Recalled) Due(skip func(*Note) bool) (due []Due) {
	for _, n := range r.open {
		if skip(n) {
			continue
		}
		if reasons := r.watch.test(n).reasons; reasons != nil {
			if name := r.watch.projectOf(n); name == "" || r.watch.isHere(name) {
				due = append(due, Due{n, reasons})
			}
		}
	}
	slices.SortFunc(due, func(a, b Due) int { return newestFirst(a.Note, b.Note) })
	return due
}

// Stale says which of a profile's key files have changed or gone since it was last touched.
func (r Recalled) Stale(profile *Note) []string { return r.watch.test(profile).reasons }
