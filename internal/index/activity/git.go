package activity

import (
	"slices"
	"strings"

	"lore/internal/text/shell"
	"lore/internal/transcript"
)

// GitEffects are what a command had git do. The record keeps these bits.
type GitEffects uint8

// The effects.
const (
	Commits  GitEffects = 1 << iota
	Discards            // uncommitted changes, of some files or of all
	Reverts             // a commit
	Rewrites            // commits, perhaps: it resets or rebases
)

// CommandTimes returns when a command can have begun that made a commit at some time. It may have run
// tests first. The end is excluded.
func CommandTimes(authoredAt int64) (from, to int64) {
	const before, after = 15 * 60 * 1000, 60 * 1000
	return authoredAt - before, authoredAt + after
}

// gitEffects allows that a command which failed made a commit first, as in git commit && git push.
func gitEffects(m *transcript.Message, script shell.Script) (effects GitEffects) {
	outcome := m.Call.Outcome
	for verb, args := range script.Git() {
		if verb == "reset" || verb == "rebase" {
			effects |= Rewrites
		}
		switch {
		case verb == "commit" && !slices.Contains(args, "--dry-run"):
			if outcome != transcript.Refused && (outcome != transcript.Failed || strings.Contains(m.Call.Output, " changed, ")) {
				effects |= Commits
			}
		case outcome == transcript.Refused || outcome == transcript.Pending:
		case verb == "revert":
			effects |= Reverts
		case len(Discarded(verb, args)) > 0:
			effects |= Discards
		}
	}
	return effects
}

// Discarded returns the paths whose changes a git command throws away, where ":/" is all of them.
// To checkout, a branch is a path like any other: it names no file.
func Discarded(verb string, args []string) (paths []string) {
	has := func(flags ...string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(flags, arg) })
	}
	switch {
	case verb == "reset" && has("--hard"):
		return []string{":/"}
	case verb == "checkout" && !has("-b", "-B", "--ours", "--theirs", "-p"),
		verb == "restore" && (!has("--staged", "-S") || has("--worktree", "-W")):
		return slices.DeleteFunc(slices.Clone(args[slices.Index(args, "--")+1:]), func(arg string) bool { return arg[0] == '-' || strings.Contains(arg, ">") })
	}
	return nil
}
