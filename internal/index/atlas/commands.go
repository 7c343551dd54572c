package atlas

import (
	"path"
	"slices"
	"strings"

	"lore/internal/system/project"
	"lore/internal/system/samepath"
	"lore/internal/text/shell"
	"lore/internal/transcript"
)

// A call's output is that of all its commands together. A line of it is a clue only if the call has a
// command that prints such lines, and all those commands ran in one known folder.

const worktreesInGit = "/.git/worktrees/"

// A command is one run of git, gh or glab.
type command struct {
	verb string   // git's, or "pr" and that of the others
	args []string // after the verb
	dir  string   // "" if it is not known
}

// operands returns the arguments that are not options.
func (c command) operands(optionsWithValue ...string) (operands []string) {
	for i := 0; i < len(c.args); i++ {
		if slices.Contains(optionsWithValue, c.args[i]) {
			i++
		} else if !strings.HasPrefix(c.args[i], "-") {
			operands = append(operands, c.args[i])
		}
	}
	return operands
}

// A call gathers the clues of one shell call.
type call struct {
	startDir string // "" if it is not known
	home     string // the user's, if the path shows it
	commands []command
	out      *output
	clues    []Clue
}

func cluesInCall(m *transcript.Message, isDirExact bool, out *output) []Clue {
	c := &call{home: samepath.UserHomeOf(project.Clean(m.Dir)), out: out}
	if isDirExact {
		c.startDir = project.Clean(m.Dir)
	}
	if !c.readScript(m.Text) || out.hasFailedCd {
		c.commands = nil
	}
	c.readTransfer(out.pushedTo, "push")
	c.readTransfer(out.fetchedFrom, "fetch", "pull")
	c.readRemotes()
	c.readRequests()
	c.readWorktrees()
	c.addAll(Commit, out.logged, c.dirOf("log"))
	c.addAll(Commit, out.committed, c.dirOf("commit"))
	return c.clues
}

// readScript reports false if git may have run in some way that cannot be followed.
func (c *call) readScript(script string) bool {
	for _, run := range shell.Locate(script) {
		switch {
		case run.Program == "git":
			c.readGit(run)
		case run.Program == "gh" || run.Program == "glab":
			c.readForge(run)
		case run.Program != "echo" && slices.ContainsFunc(run.Args, runsGit): // by ssh, xargs, sh -c and the like
			return false
		}
	}
	isRedirected := strings.Contains(script, "GIT_DIR=") || strings.Contains(script, "GH_REPO=")
	return !isRedirected && len(c.with("submodule")) == 0
}

func runsGit(arg string) bool {
	return arg == "git" || strings.HasPrefix(arg, "git ") || strings.Contains(arg, " git ")
}

func (c *call) readGit(run shell.Located) {
	dir, args := run.Dir, run.Args
	for len(args) > 1 && strings.HasPrefix(args[0], "-") {
		switch option := args[0]; {
		case option == "-C":
			dir, args = shell.Enter(dir, args[1]), args[1:]
		case option == "-c":
			args = args[1:]
		case option == "--git-dir" || option == "--work-tree":
			dir, args = shell.Unknown, args[1:]
		case strings.HasPrefix(option, "--git-dir=") || strings.HasPrefix(option, "--work-tree="):
			dir = shell.Unknown
		}
		args = args[1:]
	}
	if len(args) > 0 {
		c.commands = append(c.commands, command{args[0], args[1:], c.resolve(c.startDir, dir)})
	}
}

func (c *call) readForge(run shell.Located) {
	cmd := command{verb: "pr", dir: c.resolve(c.startDir, run.Dir)}
	if len(run.Args) > 1 && (run.Args[0] == "pr" || run.Args[0] == "mr") && run.Args[1] == "create" {
		cmd.verb = "pr create"
	}
	isPointed := slices.ContainsFunc(run.Args, func(arg string) bool {
		return strings.HasPrefix(arg, "-R") || strings.HasPrefix(arg, "--repo") || remoteOfRequest(arg) != ""
	})
	if isPointed || len(run.Args) > 0 && run.Args[0] != "pr" && run.Args[0] != "mr" {
		cmd.dir = ""
	}
	c.commands = append(c.commands, cmd)
}

// resolve makes a folder in the form of [shell.Located.Dir] absolute, or returns "".
func (c *call) resolve(from, dir string) string {
	if dir == "~" || strings.HasPrefix(dir, "~/") {
		from, dir = c.home, "."+dir[1:]
	}
	switch {
	case dir == shell.Unknown || strings.HasPrefix(dir, "~"):
		return ""
	case samepath.IsAbs(dir):
		return project.Clean(dir)
	case from == "":
		return ""
	case path.Clean(dir) == ".":
		return from
	}
	return project.Join(from, dir)
}

func (c *call) with(verbs ...string) (found []command) {
	for _, cmd := range c.commands {
		if slices.Contains(verbs, cmd.verb) {
			found = append(found, cmd)
		}
	}
	return found
}

// dirOf returns the folder in which all the commands with these verbs ran, or "".
func (c *call) dirOf(verbs ...string) string {
	dirs := set{}
	for _, cmd := range c.with(verbs...) {
		dirs[cmd.dir] = true
	}
	return dirs.only()
}

func (c *call) addAll(kind ClueKind, values []string, dir string) {
	for _, value := range values {
		if clue := (Clue{kind, value, dir}); dir != "" && !slices.Contains(c.clues, clue) {
			c.clues = append(c.clues, clue)
		}
	}
}

// readTransfer reads the "To" of a push, or the "From" of a fetch.
func (c *call) readTransfer(remotes []string, verbs ...string) {
	kinds := set{}
	for _, cmd := range c.with(verbs...) {
		operands := cmd.operands("-o", "--depth", "--push-option")
		switch {
		case slices.Contains(cmd.args, "--all") && cmd.verb != "push", slices.Contains(cmd.args, "--multiple"):
			return
		case len(operands) == 0:
			kinds[string(DefaultRemote)] = true
		case operands[0] == "origin":
			kinds[string(Origin)] = true
		case operands[0] == shell.Unknown:
			return
		default:
			kinds[string(OtherRemote)] = true
		}
	}
	if kinds[string(Origin)] && kinds[string(DefaultRemote)] {
		delete(kinds, string(Origin))
	}
	// git fetches submodules too, and then only the lines of those may be printed.
	if len(remotes) == 1 && len(kinds) == 1 && !c.out.hasSubmodule {
		c.addAll(ClueKind(kinds.only()), remotes, c.dirOf(verbs...))
	}
}

func (c *call) readRemotes() {
	if len(c.out.origins) <= 1 {
		c.addAll(Origin, c.out.origins, c.dirOf("remote"))
		c.addAll(OtherRemote, c.out.others, c.dirOf("remote"))
	}
	asksForOrigin := func(cmd command) bool {
		operands := cmd.operands()
		return slices.Equal(operands, []string{"get-url", "origin"}) || slices.Equal(operands, []string{"remote.origin.url"})
	}
	if asked := c.with("remote", "config"); len(asked) == 1 && asksForOrigin(asked[0]) && len(c.out.urls) == 1 {
		c.addAll(Origin, c.out.urls, asked[0].dir)
	}
}

func (c *call) readRequests() {
	dir := c.dirOf("pr", "pr create")
	if len(c.with("pr create")) > 0 && len(c.out.requests) == 1 {
		c.addAll(PullRequest, c.out.requests, dir)
	}
	if dir != c.startDir || dir == "" {
		for _, remote := range c.out.requests {
			c.clues = append(c.clues, Clue{Kind: Elsewhere, Value: remote})
		}
	}
}

func (c *call) readWorktrees() {
	c.readWorktreeDirs()
	var lists, adds []command
	for _, cmd := range c.with("worktree") {
		switch operands := cmd.operands(); {
		case len(operands) > 0 && operands[0] == "list":
			lists = append(lists, cmd)
		case len(operands) > 0 && operands[0] == "add":
			adds = append(adds, cmd)
		}
	}
	// The main working tree comes first, unless a filter took it out; all are of one repository even then.
	if len(lists) == 1 && len(c.out.worktrees) > 1 {
		main := project.Clean(c.out.worktrees[0])
		for _, worktree := range c.out.worktrees[1:] {
			c.addAll(WorktreeOf, []string{main}, project.Clean(worktree))
		}
	}
	if len(adds) == 1 && c.out.madeWorktree && adds[0].dir != "" {
		if operands := adds[0].operands("-b", "-B", "--reason"); len(operands) > 1 {
			c.addAll(WorktreeOf, []string{adds[0].dir}, c.resolve(adds[0].dir, operands[1]))
		}
	}
}

// readWorktreeDirs finds where git keeps the state of the worktree that it ran in, which it names
// after the worktree's folder. git prints that path in a rebase, and in some errors.
func (c *call) readWorktreeDirs() {
	dirs := set{}
	for _, cmd := range c.commands {
		dirs[cmd.dir] = true
	}
	dir := dirs.only()
	for _, line := range c.out.worktreeDirs {
		before, after, _ := strings.Cut(line, worktreesInGit)
		main := before[strings.LastIndexAny(before, " '\"")+1:]
		name := after[:strings.IndexAny(after+"/", "/ '\"")]
		if samepath.IsAbs(main) && name == path.Base(dir) {
			c.addAll(WorktreeOf, []string{project.Clean(main)}, dir)
		}
	}
}
