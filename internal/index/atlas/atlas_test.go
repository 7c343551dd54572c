package atlas

import (
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"lore/internal/system/project"
)

// knownFrom reads a session from each line: its folder, and then words that are "on=BRANCH", "guess", or a
// clue as KIND=VALUE or KIND=VALUE@DIR. Later lines are later sessions.
func knownFrom(sessions string) (known Known) {
	for i, line := range strings.Split(strings.TrimSpace(sessions), "\n") {
		words, source := strings.Fields(line), int64(i+1)
		dir := Dir{Path: project.Clean(words[0]), IsStart: true}
		for _, word := range words[1:] {
			kind, value, _ := strings.Cut(word, "=")
			value, where, isElsewhere := strings.Cut(value, "@")
			if !isElsewhere {
				where = dir.Path
			}
			switch kind {
			case "on":
				dir.Branches = append(dir.Branches, value)
			case "guess":
				dir.IsGuess = true
			default:
				known.Clues = append(known.Clues, SourceClue{Clue{ClueKind(kind), value, where}, source, source})
			}
		}
		known.Dirs = append(known.Dirs, dir)
		known.Starts = append(known.Starts, Start{source, dir.Path, source})
	}
	return known
}

func projectsOfSessions(known Known, a *Atlas) string {
	var projects []string
	for _, start := range known.Starts {
		path, isDisplaced := a.Displaced[start.Source]
		if !isDisplaced {
			path = a.Homes[start.Dir].Project
		}
		projects = append(projects, path)
	}
	return strings.Join(projects, " ")
}

func shuffled[T any](r *rand.Rand, items []T) []T {
	items = slices.Clone(items)
	r.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

var drawings = []struct{ name, sessions, want string }{
	{"a drive's spellings", `C:\work\shop
		\\?\C:\work\shop
		c:\WORK\shop
		/mnt/c/work/Shop`, "C:/WORK/shop C:/WORK/shop C:/WORK/shop C:/WORK/shop"},
	{"a distribution's spellings", `\\wsl$\Ubuntu\srv\shop
		\\wsl.localhost\Ubuntu\srv\shop
		/srv/shop`, "/srv/shop /srv/shop /srv/shop"},
	{"composed and decomposed", "/w/Mu\u0308ller \n /w/M\u00fcller", "/w/M\u00fcller /w/M\u00fcller"},
	{"a guess beside a known folder", `/c/work/pet/shop guess
		C:\work\pet-shop`, "C:/work/pet-shop C:/work/pet-shop"},
	{"a guess that fits two", "/w/a/b/c guess \n /w/a-b/c \n /w/a/b-c", "/w/a/b/c /w/a-b/c /w/a/b-c"},

	{"namesakes", "/a/shop \n /b/shop \n /c/shop origin=h/o/shop \n /d/shop origin=h/p/shop", "/a/shop /b/shop /c/shop /d/shop"},
	{"clones", "/w/copy origin=h/o/shop \n /w/shop default=h/o/shop \n /w/shop/src \n /w/x pull-request=h/o/shop", "/w/shop /w/shop /w/shop /w/shop"},
	{"a root commit", "/a/shop root=1 \n /b/copy root=1 \n /c/shop root=2", "/a/shop /a/shop /c/shop"},
	{"a fork", "/a/shop origin=h/me/shop pull-request=h/o/shop other=h/o/shop default=h/o/shop \n /b/shop origin=h/o/shop", "/a/shop /b/shop"},
	{"a clone inside another", "/w/shop origin=h/o/shop origin=h/o/lib@/w/shop/lib \n /w/lib origin=h/o/lib \n /w/shop/lib", "/w/shop /w/lib /w/lib"},
	{"a clone inside an unknown folder", "/w/shop origin=h/o/lib@/w/shop/tmp \n /w/lib origin=h/o/lib", "/w/shop /w/lib"},
	{"dotfiles", "/home/me origin=h/me/dotfiles \n /home/me/shop", "/home/me /home/me/shop"},

	{"a link", "/a/x on=fix link=h/o/shop \n /b/shop origin=h/o/shop", "/b/shop /b/shop"},
	{"a link from above the repository", "/a on=HEAD link=h/o/shop \n /b/shop origin=h/o/shop", "/a /b/shop"},
	{"a link that a command explains", "/a/x on=fix link=h/o/shop elsewhere=h/o/shop@ \n /b/shop origin=h/o/shop", "/a/x /b/shop"},
	{"links to two", "/a/x on=fix link=h/o/shop link=h/o/till \n /b/shop origin=h/o/shop", "/a/x /b/shop"},

	{"worktrees by layout", "/w/shop/.worktrees/1 \n /w/shop/.worktrees/me/fix on=me/fix \n /w/shop.worktrees/3", "/w/shop /w/shop /w/shop"},
	{"a worktree's remote", "/w/shop \n /w/shop/.worktrees/2 origin=h/o/shop \n /h/.codex/worktrees/ab/shop origin=h/o/shop", "/w/shop /w/shop /w/shop"},
	{"a worktree with only a name", "/w/shop origin=h/o/shop \n /h/.codex/worktrees/ab/shop", "/w/shop /h/.codex/worktrees/ab/shop"},
	{"a client's worktrees", "/h/.cursor/worktrees/shop/a \n /h/.cursor/worktrees/shop/b", "/h/.cursor/worktrees/shop /h/.cursor/worktrees/shop"},
	{"worktrees of several in one folder", "/w \n /w/.worktrees/1 origin=h/o/shop \n /w/.worktrees/2 origin=h/o/till \n /w/shop origin=h/o/shop", "/w /w/shop h/o/till /w/shop"},
	{"a listed worktree", "/t/2 \n /w/shop worktree=/w/shop@/t/2", "/w/shop /w/shop"},
	{"a worktree's path used twice", "/t/2 \n /w/shop worktree=/w/shop@/t/2 \n /w/till worktree=/w/till@/t/2", "/t/2 /w/shop /w/till"},
	{"a ring of worktrees", "/w/a worktree=/w/b \n /w/b worktree=/w/a", "/w/a /w/a"},
	{"a worktree named after its branch", "/w/shop on=me/fix \n /w/me/fix on=me/fix \n /w/docs on=docs \n /w/till on=docs", "/w/shop /w/shop /w/docs /w/till"},
	{"a branch that two had", "/w/shop on=fix-it \n /w/till on=fix-it \n /w/fix-it on=fix-it", "/w/shop /w/till /w/fix-it"},

	{"shared commits", "/a/shop origin=h/o/shop commit=1 commit=2 \n /b/x commit=1 commit=2 \n /c/y commit=2", "/a/shop /a/shop /c/y"},
	{"shared commits and no remote", "/a/shop commit=1 commit=2 \n /b/x commit=1 commit=2", "/a/shop /a/shop"},
	{"commits of a template", `/a/shop origin=h/o/shop commit=1 commit=2
		/a/till origin=h/o/till commit=1 commit=2
		/b/x commit=1 commit=2`, "/a/shop /a/till /b/x"},
	{"commits of two at one path", `/a/shop commit=1 commit=2
		/work commit=1 commit=2
		/work commit=3 commit=4
		/a/till commit=3 commit=4`, "/a/shop /work /work /a/till"},

	{"one path, two repositories", `/work origin=h/o/shop
		/work origin=h/p/shop
		/work
		/a/shop origin=h/o/shop`, "/a/shop h/p/shop /work /a/shop"},
	{"a repository that moved", `/a/shop origin=h/old/shop commit=1
		/a/shop origin=h/new/shop commit=1
		/b/shop origin=h/old/shop
		/c/shop origin=h/new/shop`, "/a/shop /a/shop /a/shop /a/shop"},
	{"two begun from one template", `/a/shop origin=h/o/starter commit=1
		/a/shop origin=h/o/shop commit=1
		/a/till origin=h/o/starter commit=1
		/a/till origin=h/o/till commit=1`, "/a/shop /a/shop /a/till /a/till"},
}

func TestDraw(t *testing.T) {
	for _, c := range drawings {
		known := knownFrom(c.sessions)
		if got := projectsOfSessions(known, Draw(known)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestOrderPlaysNoPart(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		// Two histories at once share folders and remotes, which makes for conflicts.
		sessions := drawings[r.IntN(len(drawings))].sessions + "\n" + drawings[r.IntN(len(drawings))].sessions
		known := knownFrom(sessions)
		want := Draw(known)
		known.Dirs, known.Clues, known.Starts = shuffled(r, known.Dirs), shuffled(r, known.Clues), shuffled(r, known.Starts)
		got := Draw(known)
		got.drawing, want.drawing = nil, nil
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("%s\n got %+v\nwant %+v", sessions, got, want)
		}
	}
}

func TestAFileIsTheSameInEveryFolder(t *testing.T) {
	locator := NewLocator(Draw(knownFrom(`/w/shop origin=h/o/shop origin=h/o/shop@/w/shop/src
		C:\Copy origin=h/o/shop
		/w/shop/.worktrees/me/fix on=me/fix
		/w/loose`)).Folders)
	want := map[string]string{
		"/w/shop/src/A.go": "/w/shop src/A.go", "/mnt/c/copy/src/A.go": "/w/shop src/A.go", "/w/shop/.worktrees/me/fix/src/A.go": "/w/shop src/A.go",
		"/w/shop/.worktrees/unvisited/src/A.go": "/w/shop src/A.go", "/w/loose/a": "/w/loose a", "/etc/hosts": " /etc/hosts", "/w/shop": " /w/shop",
	}
	for _, file := range slices.Sorted(maps.Keys(want)) {
		if owner, relative := locator.File(file); owner+" "+relative != want[file] {
			t.Errorf("%s is %q in %q, want %q", file, relative, owner, want[file])
		}
	}
}
