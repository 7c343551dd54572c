package verdict

import (
	"slices"
	"strings"

	"lore/internal/text/failure"
	"lore/internal/text/shell"
)

// Some commands that are no checks say how they ended in words of their own, which can be told from
// whatever else a script prints.

type endings struct{ passes, failures []failure.Form }

var (
	refMoved   = form(" -> ", `^ (\+ |\* |  )(\[new \w+\]|[0-9a-f]+\.\.\.?[0-9a-f]+) +\S+ +-> `)
	rebased    = form(" ", `^(Successfully rebased|Current branch \S+ is up to date)`)
	merged     = form("", `^(Already up to date|Merge made by|Fast-forward$|Automatic merge went well)`)
	committed  = form("] ", `^\[\S.* [0-9a-f]{7,}\] `)
	conflicted = form("", `^(CONFLICT \(|Automatic merge failed|(error: c|C)ould not apply)`)
	linked     = endings{passes: []failure.Form{form("https://", `^https://\S+/(pull|issues|releases/tag)/\S+$`)}}
	installed  = endings{passes: []failure.Form{form("Successfully installed", `^Successfully installed`)}}
	added      = endings{passes: []failure.Form{form(" in ", `^(added \d+ packages?|up to date).* in \d`)}}
)

// endingsOf goes by a command's program and subcommands.
func endingsOf(part shell.Part) endings {
	forms := func(all ...failure.Form) []failure.Form { return all }
	name := part.Shape().Name
	switch strings.Join(name[:min(len(name), 2)], " ") {
	case "git push":
		return endings{forms(refMoved, upToDate), forms(notPushed)}
	case "git commit":
		return endings{passes: forms(committed)}
	case "git rebase":
		return endings{forms(rebased), forms(conflicted)}
	case "git merge", "git pull":
		return endings{forms(merged, rebased), forms(conflicted)}
	case "git cherry-pick", "git revert":
		return endings{forms(committed), forms(conflicted)}
	case "git checkout", "git switch":
		return endings{passes: forms(switched)}
	case "gh pr", "gh issue", "gh release", "gh run", "gh repo":
		if slices.Contains(part.Args, "--json") {
			return endings{passes: forms(someJSON)}
		}
		if slices.ContainsFunc(name, func(word string) bool { return word == "create" || word == "edit" || word == "comment" }) {
			return linked
		}
	case "pip install", "pip3 install":
		return installed
	case "npm install", "npm ci", "npm i":
		return added
	}
	return endings{}
}

var (
	upToDate  = form("Everything", `^Everything up-to-date`)
	notPushed = form("error: ", `^error: failed to push some refs`)
	switched  = form("Switched to ", `^Switched to `)
	someJSON  = form("", `^(\[?\{("|$)|\[\]?$)`)
)

// MayShow reports whether [OfPart] could tell how a command ended.
func MayShow(part shell.Part) bool {
	return part.SaysOnSuccess != "" || len(endingsOf(part).passes) > 0
}

// OfPart judges one command of a script by what only it would print.
func OfPart(part shell.Part, output string) Verdict {
	own, result := endingsOf(part), Unknown
	for line := range strings.Lines(output) {
		switch line = failure.Bare(line); {
		case part.SaysOnSuccess != "" && line == part.SaysOnSuccess:
			return PassedByExit
		case failure.AnyFits(own.failures, line):
			return FailedByOutput
		case failure.AnyFits(own.passes, line):
			result = PassedByOutput
		}
	}
	return result
}
