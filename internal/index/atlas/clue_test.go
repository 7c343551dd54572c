package atlas

import (
	"strings"
	"testing"

	"lore/internal/text/diff"
	"lore/internal/transcript"
	"lore/internal/transcript/claude"
	"lore/internal/transcript/codex"
)

const (
	pushed = "To git@h.example:o/shop.git\n   1a2b3c4..5d6e7f8  main -> main"
	opened = "https://h.example/o/shop/pull/7"
	listed = "origin\tgit@h.example:me/shop.git (fetch)\norigin\tgit@h.example:me/shop.git (push)\nup\thttps://h.example/o/shop (fetch) [blob:none]"
)

func shellCall(command, output string) *transcript.Message {
	return &transcript.Message{
		Position: transcript.Position{Dir: "/home/me/shop"}, Type: transcript.Tool, Text: command,
		Call: transcript.Call{Action: transcript.Shell, Output: output},
	}
}

func describeClues(clues []Clue) string {
	var lines []string
	for _, c := range clues {
		if c.Kind == Commit {
			c.Value = "*"
		}
		lines = append(lines, strings.TrimSpace(string(c.Kind)+" "+c.Value+" "+c.Dir))
	}
	return strings.NewReplacer("/home/me", "~", "h.example/", "").Replace(strings.Join(lines, "; "))
}

func TestCluesInCalls(t *testing.T) {
	for _, c := range []struct{ command, output, want string }{
		{"git push", pushed, "default o/shop ~/shop"},
		{"git add . && timeout 60 git push -u origin fix 2>&1 | tail", pushed, "origin o/shop ~/shop"},
		{"git push backup main", pushed, "other o/shop ~/shop"},
		{"git pull --rebase origin main", "From h.example:o/shop\n * branch main", "origin o/shop ~/shop"},
		{"git remote -v", listed, "origin me/shop ~/shop; other o/shop ~/shop"},
		{"git remote get-url origin", "https://me:[REDACTED]@h.example/o/shop.git", "origin o/shop ~/shop"},
		{"git config --get remote.origin.url", "git@h.example:o/shop.git", "origin o/shop ~/shop"},
		{`gh pr create --body "$(cat <<'EOF'` + "\ncd /elsewhere\nEOF\n)\"", opened, "pull-request o/shop ~/shop"},
		{"glab mr create --fill", "https://h.example/o/shop/-/merge_requests/7", "pull-request o/shop ~/shop"},
		{"git log --oneline -2", "1a2b3c4 (HEAD -> main) One\n5d6e7f8 Two", "commit * ~/shop; commit * ~/shop"},
		{"git commit -m One", "[main (root-commit) 1a2b3c4] One", "commit * ~/shop"},
		{"git worktree list", "/w/my shop  1a2b3c4 [main]\n/w/2        5d6e7f8 (detached HEAD)", "worktree /w/my shop /w/2"},
		{"git worktree add -b fix ../fix main", "Preparing worktree (new branch 'fix')", "worktree ~/shop ~/fix"},
		{"git status", "  (see more in file /w/main/.git/worktrees/shop/rebase-merge/done)", "worktree /w/main ~/shop"},

		// A command may run elsewhere.
		{"cd ../till && git push", pushed, "default o/shop ~/till"},
		{`cd "/w/my till"; git push`, pushed, "default o/shop /w/my till"},
		{"git -C ~/till push", pushed, "default o/shop ~/till"},
		{"(cd /w/till && make); git push", pushed, "default o/shop ~/shop"},
		{"cd /w/till || exit 1; git push", pushed, "default o/shop /w/till"},
		{"cd /w/till && gh pr create", opened, "pull-request o/shop /w/till; elsewhere o/shop"},
		{"gh pr create -R o/shop", opened, "elsewhere o/shop"},
		{"cd $DIR && git push", pushed, ""},
		{"for d in a b; do cd $d; git push; cd ..; done", pushed, ""},
		{"if test -d a; then cd a; fi; git push", pushed, ""},
		{"git push; git -C ../till push", pushed, ""},
		{"cd till; git push", "cd: no such file or directory: till\n" + pushed, ""},
		{"GIT_DIR=/w/till/.git git push", pushed, ""},
		{"git --git-dir=/w/till/.git push", pushed, ""},
		{"git push; ssh build 'cd till && git push'", pushed, ""},
		{"git push $REMOTE", pushed, ""},
		{"git fetch --all", "From h.example:o/shop", ""},
		{"git pull", "Fetching submodule lib\nFrom h.example:o/lib", ""},

		// What is only mentioned shows nothing.
		{"git status; cat notes.txt", pushed + "\n" + listed + "\n1a2b3c4 One", ""},
		{"gh pr view 7", opened, ""},
		{"gh pr create", "see " + opened, ""},
		{"git status; ls ../till/.git/worktrees/*", "/w/till/.git/worktrees/other/index", ""},
		{"git push", "To git@h.example:o/sh" + diff.CutMark + "done", ""},
	} {
		if got := describeClues(CluesIn(&claude.Agent{}, shellCall(c.command, c.output))); got != c.want {
			t.Errorf("%s\n got %q\nwant %q", c.command, got, c.want)
		}
	}
}

func TestACallThatMayHaveRunAnywhereCountsOnlyIfItSaysWhere(t *testing.T) {
	for command, want := range map[string]string{"git push": "", "cd lib && git push": "", "git -C /w/till push": "default o/shop /w/till"} {
		if got := describeClues(CluesIn(&codex.Agent{}, shellCall(command, pushed))); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func FuzzCluesIn(f *testing.F) {
	f.Add("cd a && git push; git remote -v; gh pr create", pushed+"\n"+listed+"\n"+opened)
	f.Add("git worktree add; git -C; cd", "[\n/ (bare)\n/.git/worktrees/\nPreparing worktree"+diff.CutMark)
	f.Fuzz(func(t *testing.T, command, output string) {
		for _, clue := range CluesIn(&claude.Agent{}, shellCall(command, output)) {
			if clue.Value == "" {
				t.Errorf("a clue of kind %s is empty", clue.Kind)
			}
		}
	})
}
