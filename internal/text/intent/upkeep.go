package intent

import "strings"

// IsUpkeep reports whether a line is about getting other work through: answering a review, merging, or
// satisfying a linter. It names a step of some work, and not what that work is for.
func IsUpkeep(line string) bool {
	said := plain(line)
	return has(said, "merge conflict|merge conflicts|the conflicts|fix conflicts|fix conflict|resolve conflicts|rebase|rebased|rebasing|conflicts with|parent branch|"+
		"review feedback|pr feedback|review comments|pr comments|review findings|comments on the pr|pr review|after review|post review|per review|lint errors|lint error|linting error|linting errors|lint issues|branch name|pr description") ||
		has(said, "address|addressed") && has(said, "review|feedback|comments") ||
		opensWith(said, "merge branch|merge remote|merge pull request|merge origin|merge main|merge master|wip|fixup|fix lint")
}

// AsksForReview reports whether a request is to look over code that is there, and not to build something.
func AsksForReview(request string) bool {
	said := plain(request)
	if IsUpkeep(request) || has(said, "issue|ticket|file") { // to review one of these is to read it, and begin
		return false
	}
	opening := plain(withoutAsking(strings.TrimLeft(request, " (/")))
	return opensWith(opening, "review|re review|code review") || has(said, "review|reviewing") && SubstanceOf(request) != Specific
}

// AnswersReview reports whether a request is to deal with what a review found.
func AnswersReview(request string) bool {
	return IsUpkeep(request) && has(plain(request), "review|feedback|comments")
}

// TurnsAway reports whether a request says that it moves on to other work.
func TurnsAway(request string) bool {
	return has(plain(request), "now|next|another|this one|this branch")
}

// IsChecking reports whether a task is to check some work, as the last ones of a list are.
func IsChecking(task string) bool {
	return opensWith(withoutNumber(task), "run|rerun|verify|test|lint|final|finalize|finalise")
}

// IsHandingIn reports whether a task is to commit some work, or to open its pull request.
func IsHandingIn(task string) bool {
	return opensWith(withoutNumber(task), "commit|push|open a pr|open pr|create pr|create a pr")
}

// withoutNumber returns a task's plain words, without the likes of "Step 4:".
func withoutNumber(task string) string {
	if label, rest, found := strings.Cut(task, ": "); found && opensWith(plain(label), "task|step|phase") {
		task = rest
	}
	return plain(task)
}
