package setup

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"lore"
	"lore/internal/system/git"
	"lore/internal/system/safefile"
)

// What setup writes in lore's folder, besides its record.
const (
	marketplaceDir = "marketplace"
	binaryFile     = "binary-path" // the launcher reads it
)

// canRunLauncher is false where Claude Code cannot start a shell script, even if Git Bash is installed.
const canRunLauncher = runtime.GOOS != "windows"

// pluginFile returns a file of the marketplace. Without the launcher, its hooks and its MCP server name the binary itself.
func pluginFile(name, binary string, withLauncher bool) ([]byte, error) {
	data, err := fs.ReadFile(lore.Marketplace(), name)
	if withLauncher || path.Ext(name) != ".json" {
		return data, err
	}
	return bytes.ReplaceAll(data, []byte(`"${CLAUDE_PLUGIN_ROOT}/bin/lore"`), []byte(quoted(binary))), err
}

// writeMarketplace makes the folder equal to the binary's copy. Sessions may be running from
// it, so it is changed a file at a time.
func (j *job) writeMarketplace(binary string) error {
	dir, source, changed := j.inState(marketplaceDir), lore.Marketplace(), false
	err := fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := pluginFile(name, binary, canRunLauncher)
		if err != nil {
			return err
		}
		mode := os.FileMode(0o600)
		if path.Dir(name) == "plugin/bin" { // embedding drops permissions
			mode = 0o700
		}
		wrote, err := ensureFile(filepath.Join(dir, name), data, mode)
		changed = changed || wrote
		return err
	})
	if err != nil {
		return err
	}
	// An earlier release may have had other skills.
	err = fs.WalkDir(os.DirFS(dir), "plugin", func(name string, entry fs.DirEntry, err error) error {
		if _, missing := fs.Stat(source, name); err != nil || missing == nil {
			return err
		}
		changed = true
		if err := os.RemoveAll(filepath.Join(dir, name)); err != nil || !entry.IsDir() {
			return err
		}
		return fs.SkipDir
	})
	if changed {
		j.did("Wrote the plugin to %s.", dir)
	}
	return err
}

func ensureFile(path string, data []byte, mode os.FileMode) (wrote bool, err error) {
	if have, err := os.ReadFile(path); err == nil && bytes.Equal(have, data) {
		return false, os.Chmod(path, mode)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return false, err
	}
	return true, safefile.ReplaceAs(path, data, mode)
}

// pointAt tells the launcher where the binary is.
func (j *job) pointAt(ctx context.Context, binary string) error {
	wrote, err := ensureFile(j.inState(binaryFile), []byte(binary+"\n"), 0o600)
	if err != nil {
		return err
	}
	// The launcher looks harder at a binary that is newer than this file.
	if err := os.Chtimes(j.inState(binaryFile), time.Time{}, time.Now()); err != nil {
		return err
	}
	if wrote {
		j.did("Pointed the plugin at %s.", binary)
	}
	// Skills run lore by name, and the client puts the launcher last on their PATH.
	if first := shadow(ctx, binary); first != "" {
		j.warn("%s is another program named lore, and skills would run it; remove it, or put %s before it on the PATH", first, filepath.Dir(binary))
	}
	return nil
}

// shadow returns the first lore on the PATH, if that is another program.
func shadow(ctx context.Context, binary string) string {
	if first, err := exec.LookPath("lore"); err == nil && !sameFile(first, binary) && !isThisLore(ctx, first) {
		return first
	}
	return ""
}

func isThisLore(ctx context.Context, program string) bool {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, git.IdentifyCommand)
	cmd.WaitDelay = time.Second
	answer, err := cmd.Output()
	return err == nil && strings.TrimSpace(string(answer)) == git.Identity
}

// holdsOurPlugin tells a marketplace that the user added from this repository from an older
// tool's of the same name.
func holdsOurPlugin(marketplace string) bool {
	var manifest struct {
		Keywords []string `json:"keywords"`
	}
	err := readJSON(filepath.Join(marketplace, "plugin", ".claude-plugin", "plugin.json"), &manifest)
	return err == nil && slices.Contains(manifest.Keywords, git.Identity)
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return a == b || firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
