package vault

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"lore/internal/system/git"
	"lore/internal/system/safefile"
	"lore/internal/text/shell"
)

// Synced says what a sync did.
type Synced struct {
	Committed bool   `json:"committed"`
	Remote    string `json:"remote"` // empty if there is none
	Pulled    int    `json:"pulled_commits"`
	Pushed    int    `json:"pushed_commits"`
	InStep    bool   `json:"in_step"` // with the remote; false if that could not be reached
}

// An upstream is where the vault's branch is pushed.
type upstream struct{ remote, branch string }

func (u upstream) ref() string { return "refs/remotes/" + u.remote + "/" + u.branch }

// upstream returns the branch's own, else the same name on origin.
func (v *Vault) upstream() (u upstream, found bool) {
	repo, branch := v.git(), v.branch()
	u = upstream{
		cmp.Or(repo.Value("config", "--get", "branch."+branch+".remote"), "origin"),
		cmp.Or(strings.TrimPrefix(repo.Value("config", "--get", "branch."+branch+".merge"), "refs/heads/"), branch),
	}
	return u, branch != "" && slices.Contains(strings.Fields(repo.Value("remote")), u.remote)
}

// commitsOnlyIn counts the commits that one ref has and another lacks. Either may not exist.
func (v *Vault) commitsOnlyIn(ref, other string) int {
	n, _ := strconv.Atoi(v.git().Value("rev-list", "--count", "--ignore-missing", ref, "^"+other, "--"))
	return n
}

// Sync commits everything, rebases that on the remote's commits, and pushes. A remote that
// cannot be reached is a warning. A conflict is an error, and is undone.
func (v *Vault) Sync(message string) (done Synced, err error) {
	if !v.isRepository() {
		return done, fmt.Errorf("%s is not the root of a git repository; run git init there", v.Root)
	}
	commit := func() error {
		committed, err := v.commit(message)
		done.Committed = done.Committed || committed
		return err
	}
	if err := v.locked(commit); err != nil {
		return done, err
	}
	u, hasRemote := v.upstream()
	if !hasRemote {
		return done, nil
	}
	done.Remote = u.remote
	// The network is used outside the vault's lock, so that edits do not wait for it.
	err = v.withRemoteLock(func() error {
		const tries = 5 // another machine may push in between
		for try := 1; ; try++ {
			if _, err := v.git().Run("fetch", "--quiet", "--prune", "--", u.remote); err != nil {
				v.warnf("cannot reach %s, so the vault is committed here only; the next sync pushes it\n%v", u.remote, err)
				return nil
			}
			if behind := v.commitsOnlyIn(u.ref(), "HEAD"); behind > 0 {
				if err := v.locked(func() error { return v.rebase(u, commit) }); err != nil {
					return err
				}
				done.Pulled += behind
			}
			if others := v.git().Value("for-each-ref", "--format=%(refname:short)", "refs/remotes/"+u.remote); others != "" && !v.git().Is("rev-parse", "--verify", "--quiet", u.ref()) {
				v.warnf("%s has no branch %s, so this starts one; to sync with %s instead, use git branch --set-upstream-to", u.remote, u.branch, strings.Join(strings.Fields(others), " or "))
			}
			pushed, err := v.push(u)
			if err == nil {
				done.Pushed, done.InStep = pushed, true
				return nil
			}
			if try == tries || !lostARace(err) {
				v.warnf("cannot push to %s, so the vault is committed here only; the next sync tries again\n%v", u.remote, err)
				return nil
			}
		}
	})
	return done, err
}

// withRemoteLock lets one process at a time fetch and push.
func (v *Vault) withRemoteLock(fn func() error) error {
	return safefile.Locked(filepath.Join(v.gitDir(), "refs"), fn)
}

// lostARace reads the porcelain output of a push, which is the same in every language.
func lostARace(err error) bool {
	failure, ok := errors.AsType[*git.Error](err)
	return ok && slices.ContainsFunc([]string{"[rejected]", "failed to update ref", "incorrect old value", "cannot lock ref"},
		func(mark string) bool { return strings.Contains(failure.Output, mark) })
}

// rebase first commits whatever was written during the fetch.
func (v *Vault) rebase(u upstream, commit func() error) error {
	repo := v.git()
	if err := v.setUpMerging(); err != nil {
		return err
	}
	if err := commit(); err != nil {
		return err
	}
	if !repo.Is("rev-parse", "--verify", "--quiet", "HEAD") {
		_, err := repo.Run("merge", "--ff-only", "--quiet", u.ref())
		return err
	}
	join := []string{"rebase", "--quiet", "--no-autosquash", "--no-fork-point", u.ref()}
	if repo.Value("rev-list", "--merges", "-1", u.ref()+"..HEAD", "--") != "" { // a rebase would drop it, and the conflict that it settled would be back
		join = []string{"merge", "--quiet", "--no-edit", "--ff", u.ref()}
	}
	if err := v.joinPastLitter(join); err != nil {
		conflicts := strings.Join(v.conflicts(), ", ")
		if _, abortErr := repo.Run(join[0], "--abort"); conflicts == "" || abortErr != nil {
			return err
		}
		merge := "merge"
		if !repo.Is("merge-base", "HEAD", u.ref()) {
			merge += " --allow-unrelated-histories"
		}
		return fmt.Errorf(`this machine and %[1]s both changed: %[2]s
nothing is lost, and nothing was pushed: your work is committed on %[3]s, and theirs is on %[1]s/%[4]s. To join them:
  cd %[5]s && git %[6]s %[1]s/%[4]s
then mend those files, git add them, git commit, and run lore sync again`, u.remote, conflicts, v.branch(), u.branch, shell.Quote(v.Root), merge)
	}
	_, err := v.commit("lore: regenerate indexes")
	return err
}

// push returns how many commits it sent.
func (v *Vault) push(u upstream) (int, error) {
	ahead := v.commitsOnlyIn("HEAD", u.ref())
	if ahead == 0 {
		return 0, nil
	}
	if _, err := v.git().Run("push", "--porcelain", "--set-upstream", "--", u.remote, "HEAD:refs/heads/"+u.branch); err != nil {
		return 0, err
	}
	return ahead, nil
}

// pushIfAble pushes without pulling, since there may be edits that are not committed.
func (v *Vault) pushIfAble() (pushed bool) {
	if !v.isRepository() {
		return false
	}
	u, hasRemote := v.upstream()
	if !hasRemote {
		return false
	}
	err := v.withRemoteLock(func() error {
		n, err := v.push(u)
		pushed = n > 0
		return err
	})
	if lostARace(err) {
		v.warnf("not pushed, since %s has newer commits; run lore sync", u.remote)
	} else if err != nil {
		v.warnf("not pushed; lore sync tries again\n%v", err)
	}
	return pushed
}
