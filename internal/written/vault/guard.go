package vault

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"lore/internal/system/git"
	"lore/internal/system/safefile"
	"lore/internal/system/textfile"
	"lore/internal/text/redact"
	"lore/internal/text/shell"
	"lore/internal/written/page"
)

// The guard is git's pre-commit hook. The script only finds lore and calls it, so a new lore
// needs no new script; and where it finds none it lets the commit through, since a vault
// must stay usable without lore.

const (
	// GuardCommand is what the hook calls.
	GuardCommand = "guard"

	guardMark     = "# lore-vault-guard"
	oldPluginMark = "# lore-hooks-installed-v"
	usersHook     = "pre-commit-before-lore"
)

func guardScript() string {
	return "#!/bin/sh\n" + guardMark + `: lore rewrites this file. Put checks of your own in ` + usersHook + `.
for own in "$(dirname "$0")"/` + usersHook + `*; do
	if [ -x "$own" ] && ! grep -q '^` + oldPluginMark + `' "$own"; then "$own" "$@" || exit; fi
done
[ -z "$` + git.CheckedVariable + `" ] || exit 0
` + git.CallBack(GuardCommand) + `
echo "lore: not found, so this commit's statuses were not checked; run lore sync to tell the vault where it is" >&2
`
}

// gitDir returns the folder that holds the repository's hooks and info, or "".
func (v *Vault) gitDir() string {
	dir := v.abs(".git")
	if info, err := os.Stat(dir); err != nil {
		return ""
	} else if info.IsDir() {
		return dir
	}
	dir = v.git().Value("rev-parse", "--git-common-dir") // --path-format needs git 2.31
	if dir != "" && !filepath.IsAbs(dir) {
		dir = filepath.Join(v.Root, dir)
	}
	return dir
}

// repairGuard replaces the old plugin's hook, which refuses every commit once the plugin is
// gone, and updates lore's own. With install it also adds one where there is none of those.
func (v *Vault) repairGuard(install bool) {
	dir := v.gitDir()
	if dir == "" {
		return
	}
	hook, script := filepath.Join(dir, "hooks", "pre-commit"), guardScript()
	old, _ := os.ReadFile(hook) // there may be none
	isOurs := strings.Contains(string(old), guardMark) || strings.Contains(string(old), oldPluginMark)
	if string(old) == script || !isOurs && !install {
		return
	}
	err := safefile.Locked(dir, func() error {
		if now, _ := os.ReadFile(hook); string(now) != string(old) { // another process was quicker
			return nil
		}
		if err := os.MkdirAll(filepath.Dir(hook), 0o777); err != nil {
			return err
		}
		if safefile.IsLink(hook) && isOurs {
			_ = os.Remove(hook) // or what it points to would be replaced
		}
		if exists(hook) && !isOurs {
			kept := filepath.Join(dir, "hooks", usersHook)
			for n := 2; exists(kept); n++ {
				kept = filepath.Join(dir, "hooks", fmt.Sprintf("%s-%d", usersHook, n))
			}
			if err := safefile.Rename(hook, kept); err != nil {
				return err
			}
			v.warnf("your pre-commit hook is now %s, and still runs first", kept)
		}
		if v.hooksAreElsewhere() {
			v.warnf("core.hooksPath is set, so git will not run the guard; lore's own commits are still checked")
		}
		return safefile.ReplaceAs(hook, []byte(script), 0o755)
	})
	if err != nil {
		v.warnf("cannot install the pre-commit guard: %v", err)
	}
}

func (v *Vault) hooksAreElsewhere() bool {
	path := v.git().Value("config", "--get", "core.hooksPath")
	return path != "" && path != ".git/hooks"
}

// GuardFault says why git would not run the guard, if so, and what to do.
func (v *Vault) GuardFault() (fault, remedy string) {
	dir := v.gitDir()
	hook, again := filepath.Join(dir, "hooks", "pre-commit"), "lore sync --vault "+shell.Quote(v.Root)
	script, _ := os.ReadFile(hook) // there may be none
	switch info, err := os.Stat(hook); {
	case dir == "":
		return "it is not a git repository", "git init " + shell.Quote(v.Root) + " && " + again
	case strings.Contains(string(script), oldPluginMark) && !strings.Contains(string(script), guardMark):
		return "it has the old plugin's pre-commit hook, which refuses every commit without that plugin", again
	case err != nil || !strings.Contains(string(script), guardMark):
		return "it has no pre-commit guard", again
	case info.Mode()&0o100 == 0 && runtime.GOOS != "windows":
		return "its pre-commit guard is not executable", "chmod +x " + shell.Quote(hook)
	case v.hooksAreElsewhere():
		return "core.hooksPath is set, so git does not run its guard", "git -C " + shell.Quote(v.Root) + " config core.hooksPath .git/hooks"
	}
	return "", ""
}

// Guard is the hook's work, in the repository that git is committing to.
func (v *Vault) Guard() error {
	repo := git.Repo{Dir: v.Root, InHook: true}
	if err := v.checkStaged(repo); err != nil {
		return err
	}
	if paths := v.writeIndexes(); len(paths) > 0 {
		if _, err := repo.Run(append([]string{"add"}, git.Literal(paths)...)...); err != nil {
			v.warnf("the index pages were not staged: %v", err)
		}
	}
	return nil
}

// checkStaged refuses a status that is not allowed, and warns of secrets and of notes that
// cannot be read.
func (v *Vault) checkStaged(repo git.Repo, paths ...string) error {
	files, err := repo.Staged(1<<20, paths...)
	if err != nil {
		return err
	}
	var refused []string
	hasSecret := false
	for _, file := range files {
		for _, line := range newSecrets(repo, file) {
			hasSecret = true
			v.warnf("%s: line %d has what looks like a secret, and the vault is pushed", file.Path, line)
		}
		if !isMarkdown(file.Path) {
			continue
		}
		p, err := page.Parse(file.Data)
		types, statuses := []string{""}, []string(nil)
		if err != nil {
			v.warnf("cannot read %s: %v", file.Path, err)
		} else if p.Has("status") {
			types, statuses = []string{p.Word("type")}, []string{p.Word("status")}
		}
		if broken, ok := errors.AsType[*page.FrontmatterError](err); ok {
			types, statuses = append(broken.Words("type"), ""), broken.Words("status")
		}
		for _, status := range statuses {
			if err := KindNamed(types[0]).checkStatus(status); err != nil {
				refused = append(refused, file.Path+": "+err.Error())
			}
		}
	}
	if len(refused) > 0 {
		return errors.New(strings.Join(refused, "\n") + "\nnothing was committed; mend that with lore set-status FILE STATUS, and see glossary.md")
	}
	if hasSecret && v.Confirm != nil {
		return v.Confirm("Commit that anyway?")
	}
	return nil
}

// newSecrets numbers the lines that redaction would change, and that the last commit did not
// have. Of a run of them, such as a private key, it gives the first.
func newSecrets(repo git.Repo, file git.File) (numbers []int) {
	text, _ := textfile.Decode(file.Data) // what is not text has none
	masked := redact.Text(text)
	if masked == text {
		return nil
	}
	committed, _ := repo.Feed("", "cat-file", "blob", "HEAD:"+file.Path) // it may be new
	old, _ := textfile.Decode(committed)
	known := map[string]bool{}
	for line := range strings.Lines(masked + "\n" + old) {
		known[strings.TrimSpace(line)] = true
	}
	inRun := false
	for i, line := range strings.Split(text, "\n") {
		isSecret := !known[strings.TrimSpace(line)] && strings.TrimSpace(line) != ""
		if isSecret && !inRun {
			numbers = append(numbers, i+1)
		}
		inRun = isSecret
	}
	return numbers
}
