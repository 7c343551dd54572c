package vault

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"lore/internal/text/slug"
	"lore/internal/text/words"
)

// The ages, in days, from which a review asks for a look.
const (
	CollaborationDays = 30
	ProfileDays       = 60
)

// A Review is what in the vault may need a person's attention.
type Review struct {
	Since          string     `json:"since"`
	Due            []Finding  `json:"due"`
	Changed        []Finding  `json:"changed_profiles"` // whose key files have changed or gone
	Untested       []Finding  `json:"untested"`
	Commits        []string   `json:"commits"` // newest first; none outside git
	SimilarActions [][]string `json:"similar_actions"`
	Collaboration  []Item     `json:"aged_collaboration"`
	Profiles       []Item     `json:"stale_profiles"`
	Deferred       []Item     `json:"open_deferred"`
	DeadEnds       []Item     `json:"dead_ends"`
	Radar          []Item     `json:"radar"`
	Lessons        []Item     `json:"lessons"`
	Unreadable     []Item     `json:"unreadable"`
}

// An Item is a note in a review.
type Item struct {
	Path   string `json:"path"`
	Link   string `json:"link"`
	Title  string `json:"title"` // empty if it has only its name
	Date   string `json:"date"`
	Detail string `json:"detail"`
}

// A Finding is a note, and what testing it showed.
type Finding struct {
	Item
	Reasons []string `json:"reasons"`
}

func (n *Note) item(detail string) Item {
	return Item{n.Path, n.Link(), cmp.Or(n.Title(), n.Text("title")), n.Date(), detail}
}

func (r *Review) addVerdict(n *Note, found verdict) {
	add := func(list *[]Finding, reasons []string) {
		if reasons != nil {
			*list = append(*list, Finding{n.item(strings.Join(reasons, "; ")), reasons})
		}
	}
	add(&r.Untested, found.faults)
	if n.isProfile() {
		add(&r.Changed, found.reasons)
	} else {
		add(&r.Due, found.reasons)
	}
}

// Review reads the vault and changes nothing. since is a time as git takes it. Dates are tested
// for every project, and files and versions for the session's.
func (v *Vault) Review(since string, s Session) *Review {
	r := &Review{Since: since, Commits: []string{}, Due: []Finding{}, Changed: []Finding{}, Untested: []Finding{}}
	if v.isRepository() {
		log := v.git().Value("log", "--since="+since, "--no-show-signature", "--date=short", "--format=%ad %h %s") // it fails before the first commit
		r.Commits = append(r.Commits, strings.FieldsFunc(log, func(r rune) bool { return r == '\n' })...)
	}
	for _, list := range []*[]Item{&r.Collaboration, &r.Profiles, &r.Deferred, &r.DeadEnds, &r.Radar, &r.Lessons, &r.Unreadable} {
		*list = []Item{}
	}
	actions, w := map[string]bool{}, v.watch(s, commandGitTimeout)
	for _, n := range v.notes(noteFolders()...) {
		r.addVerdict(n, w.test(n))
		if list, detail := v.reviewed(r, n); list != nil {
			*list = append(*list, n.item(detail))
		}
		for _, action := range n.List("actions") {
			actions[action] = actions[action] || !n.isRetired()
		}
	}
	maps.DeleteFunc(actions, func(_ string, inUse bool) bool { return !inUse })
	r.SimilarActions = similar(slices.Sorted(maps.Keys(actions)))
	return r
}

func (n *Note) isRetired() bool { return n.Status() == "graduated" || n.Status() == "obsolete" }

// reviewed returns the list that a note belongs in, if any, and what to say of it.
func (v *Vault) reviewed(r *Review, n *Note) (*[]Item, string) {
	details := func(keys ...string) string {
		var parts []string
		for _, key := range keys {
			if value := n.Text(key); value != "" {
				parts = append(parts, key+": "+value)
			}
		}
		return strings.Join(parts, "; ")
	}
	isOlder := func(day string, days int) bool {
		today, _ := time.Parse(time.DateOnly, v.Today)
		return cmp.Or(day, v.modified(n).Format(time.DateOnly)) <= today.AddDate(0, 0, -days).Format(time.DateOnly)
	}
	switch folder := n.folder(); {
	case n.Err != nil:
		return &r.Unreadable, strings.TrimPrefix(n.Err.Error(), v.abs(n.Path)+": ")
	case folder == "collaboration" && !n.isRetired() && isOlder(n.Date(), CollaborationDays):
		return &r.Collaboration, details("actions")
	case n.isProfile() && isOlder(dayOf(n.Name("last-touched")), ProfileDays):
		return &r.Profiles, details("last-touched")
	case folder == "deferred" && n.isWaiting():
		return &r.Deferred, details("next-check", afterKey, changedKey, versionKey)
	case folder == "dead-ends" && n.isActive():
		return &r.DeadEnds, details("revive-condition", afterKey, changedKey, versionKey)
	case folder == "radar" && n.isActive():
		return &r.Radar, details("target", "check", "last-checked", afterKey, changedKey, versionKey)
	case folder == "lessons" && n.isActive():
		return &r.Lessons, details("severity")
	}
	return nil, ""
}

// similar returns the pairs of names that have the same words in any form and order, or
// differ by one slip.
func similar(names []string) [][]string {
	forms := make([]string, len(names))
	for i, name := range names {
		var stems []string
		for word := range strings.SplitSeq(slug.Of(name), "-") {
			stems = append(stems, words.Word{Text: word}.Term())
		}
		slices.Sort(stems)
		forms[i] = cmp.Or(strings.Join(stems, ""), name)
	}
	pairs := [][]string{}
	for i, a := range names {
		for j := i + 1; j < len(names); j++ {
			if forms[i] == forms[j] || len(a) > 5 && (oneSlipApart(a, names[j]) || strings.HasPrefix(names[j], a+"-")) {
				pairs = append(pairs, []string{a, names[j]})
			}
		}
	}
	return pairs
}

// oneSlipApart reports whether two names differ in at most two neighbouring characters.
func oneSlipApart(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return max(len(a), len(b)) <= 2
}
