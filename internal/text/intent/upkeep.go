package intent

import "strings"

// IsUpkeep reports whether a line is about getting other work through: answering a review, merging, or
// satisfying a linter. It names a step of some work, and not what that work is for.
func IsUpkeep(line string) bool {
	said := plain(line)
	return has(said, "merge conflict|merge conflicts|the conflicts|fix conflicts|fix conflict|resolve conflicts|rebase|rebased|rebasing|conflicts with|parent branch|"+
		"review feedback|pr feedback|review comments|pr comments|review findings|lint errors|lint error|linting error|linting errors|lint issues|branch name|pr description") ||
		has(said, "address|addressed") && has(said, "review|feedback|comments") ||
		opensWith(said, "merge branch|merge remote|merge pull request|merge origin|merge main|merge master|wip|fixup|fix lint")
}

// IsWrapUp reports whether a task is one of those that end any work: checking it, and handing it in.
func IsWrapUp(task string) bool {
	if label, rest, found := strings.Cut(task, ": "); found && opensWith(plain(label), "task|step|phase") {
		task = rest
	}
	return opensWith(plain(task), "run|rerun|verify|test|lint|final|finalize|finalise|commit|push|open a pr|open pr|create pr|create a pr")
}
