// Package recall owns what lore tells an agent unasked: the briefing at the start of a
// session, and how an error was fixed before. It only reads, never catches up, and keeps
// within a budget. All of it is redacted, and wrapped as quoted history.
package recall

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"lore/internal/answer/session"
	"lore/internal/frontend/terminal"
	"lore/internal/index/note"
	"lore/internal/index/scope"
	"lore/internal/service"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/system/project"
	"lore/internal/written/tome"
	"lore/internal/written/vault"
)

// A Request says who is to be briefed.
type Request struct {
	Config  *config.Config
	Store   service.Reader // nil if there is none to read
	Vault   *vault.Vault   // likewise
	Session vault.Session
	Budget  int // in characters; 0 for all that there is

	// Warn is told of a part that cannot be read. The rest is still worth saying.
	Warn func(error)

	// WasSaid, if set, picks the due notes that are not to lead again, by their ids in [Told].
	WasSaid func(id string) bool
}

// Told is a briefing.
type Told struct {
	Text string   // "" if there is nothing to say
	Due  []string // a stable id for each due note that the text shows
}

// Briefing returns what a session should know at its start.
func Briefing(r Request) Told {
	dir := project.Clean(r.Session.Dir)
	home, _ := project.FromGit(dir, r.Config.Home)
	home.Project = cmp.Or(home.Project, dir)
	b := &briefing{Request: r, project: home.Project, checkout: home.Checkout, gitHead: project.ReadHead(home.Checkout), head: []string{heading(home.Project)}}
	if r.Store != nil && !r.Config.IgnoresDir(dir) {
		if err := r.Store.Read(b.addHistory); err != nil {
			r.Warn(err)
		}
	}
	sections := []*section{&b.due, &b.branch, &b.open, &b.rules, &b.checks, &b.deadEnds, &b.sessions, &b.others}
	if r.Vault != nil {
		sections = append(sections, b.fromVault()...)
	}
	sections = append(sections, &b.notes, b.tomes())
	text := fit(b.head, sections, r.Budget)
	for len(b.due.items) > 0 && b.due.shown == 0 && len(b.head) > 1 { // even the vault's counts give way
		for _, s := range sections {
			s.shown = 0
		}
		b.head = b.head[:len(b.head)-1]
		text = fit(b.head, sections, r.Budget)
	}
	return Told{text, b.dueIDs[:b.due.shown]}
}

func heading(projectPath string) string { return "# lore: " + clip(project.Name(projectPath), 60) }

type briefing struct {
	Request
	project  string
	checkout string // the top of the working tree, or "" outside git
	gitHead  project.Head

	head                                                                []string
	due, branch, open, rules, checks, deadEnds, sessions, others, notes section
	dueIDs                                                              []string // one for each item of due
}

func inProject(tx *store.Tx, path string) (*scope.Scope, error) {
	return scope.Filter{Project: path, ProjectPath: path}.ResolveNames(tx)
}

func (b *briefing) addHistory(tx *store.Tx) error {
	in, err := inProject(tx, b.project)
	if err != nil {
		return err
	}
	b.Session.Names, b.Session.Remotes = in.Aliases.Names, in.Aliases.Remotes
	if len(in.Projects) == 1 {
		b.head[0] = heading(in.Projects[0])
	}
	return cmp.Or(b.addNotes(tx, in), b.addSessions(tx, in), b.addOthers(tx, in))
}

func (b *briefing) addSessions(tx *store.Tx, in *scope.Scope) error {
	const most = 3
	list, err := session.Latest(tx, in.Projects, most+1)
	b.sessions = section{title: "Last sessions here", more: "lore session list --project ."}
	var toldOf string
	switch {
	case err != nil:
	case list.Total > 0:
		toldOf, err = b.addWork(tx, in, list.Sessions)
	case b.Config.IsOn(config.MoveDetect):
		list, err = b.beforeMove(tx, most)
	}
	if err != nil {
		return err
	}
	if toldOf != "" {
		b.sessions.title, list.Total = "Other sessions here", list.Total-1
	}
	for _, s := range list.Sessions {
		if s.ID == b.Session.ID {
			list.Total--
		}
		if s.ID == b.Session.ID || s.ID == toldOf || len(b.sessions.items) == most {
			continue
		}
		item := sessionLine(s, clip(s.Title, 120))
		if toldOf == "" { // or the branch's own last words are the ones that matter
			asked, reply, err := session.LastWords(tx, s)
			if err != nil {
				return err
			}
			item += lastWords(asked, reply, s.Title)
		}
		b.sessions.items = append(b.sessions.items, item)
	}
	b.sessions.beyond = list.Total - len(b.sessions.items)
	return nil
}

// addOthers only names other people's sessions. Where they stopped is not where the user's work stands.
func (b *briefing) addOthers(tx *store.Tx, in *scope.Scope) error {
	const most = 3
	list, err := session.LatestOfOthers(tx, in.Projects, most)
	b.others = section{title: "Other people's last sessions here", more: "lore session list --project .", beyond: list.Total - len(list.Sessions)}
	for _, s := range list.Sessions {
		b.others.items = append(b.others.items, sessionLine(s, clip(s.Title, 120)))
	}
	return err
}

// beforeMove returns the sessions of the one project of this name whose folder is gone.
func (b *briefing) beforeMove(tx *store.Tx, most int) (none session.Listing, err error) {
	paths, err := scope.AllProjects(tx)
	paths = slices.DeleteFunc(paths, func(path string) bool {
		if project.Name(path) != project.Name(b.project) || path == b.project {
			return true
		}
		_, err := os.Stat(path)
		return err == nil
	})
	if err != nil || len(paths) != 1 {
		return none, err
	}
	b.sessions.title, b.sessions.more = "Last sessions in "+clip(paths[0], 200)+", which is gone and may be this project", "lore session list"
	return session.Latest(tx, paths, most)
}

// addNotes lists this project's notes and those of none: what is to be done first, then the newest.
// Rules have a list of their own.
func (b *briefing) addNotes(tx *store.Tx, in *scope.Scope) error {
	everywhere, err := scope.Filter{}.Resolve(tx)
	if err != nil {
		return err
	}
	notes, err := note.List(tx, everywhere, note.Query{})
	var open, rest []string
	b.notes = section{title: "Notes", more: "lore remember list"}
	b.rules = section{title: "The user's standing rules (for when they apply; they are no tasks)", more: "lore remember list --type rule", pace: 9}
	for _, n := range notes {
		const most = 8
		isOpen := (n.Type == "todo" || n.Type == "reminder") && n.Person == ""
		if n.ProjectName != "" && !in.HasWritten(string(n.ProjectName), string(n.ProjectPath), "", int64(n.CreatedAt)) {
			continue
		}
		if n.Type == note.Rule {
			b.rules.items = append(b.rules.items, "- "+clip(n.Title, 200))
			continue
		}
		list := &rest
		if isOpen {
			list = &open
		}
		if len(*list) == most && b.Budget > 0 {
			b.notes.beyond++
			continue
		}
		*list = append(*list, fmt.Sprintf("- #%d %s%s: %s%s", n.ID, n.Type, labelled(" by ", n.Person, 60), clip(n.Title, 160), labelled(" — ", string(n.Body), 120)))
	}
	b.notes.items = slices.Concat(open, rest)
	return err
}

func (b *briefing) tomes() *section {
	s := &section{title: "Tomes (lore show NAME)", more: "lore list"}
	shelf, err := tome.Find(b.Session.Dir)
	if err != nil {
		return s
	}
	paths, err := shelf.Paths()
	if err != nil {
		b.Warn(err)
	}
	allowance := int64(8 << 20) // bytes; more would keep the session from its briefing
	for _, path := range paths {
		info, err := os.Stat(path)
		if err == nil && b.Budget > 0 {
			if info.Size() > allowance {
				s.items = append(s.items, "- "+clip(tome.NameOf(path), 80)+", "+terminal.Bytes(info.Size())+"; read it with --last")
				continue
			}
			allowance -= info.Size()
		}
		summary, err := shelf.Summarise(path)
		if err != nil {
			b.Warn(err)
			continue
		}
		item := "- " + clip(summary.Name, 80) + ", " + terminal.Int(summary.Entries) + " in all"
		if last := summary.Last; last != nil {
			item += labelled("; the last, "+clip(last.Type, 20)+": ", last.Content, 160)
		}
		s.items = append(s.items, item)
	}
	return s
}

// labelled returns text, clipped, after its label; or nothing if there is no text.
func labelled(label, text string, most int) string {
	text = clip(text, most)
	if text == "" {
		return ""
	}
	return label + text
}
