package vault

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"lore/internal/system/safefile"
	"lore/internal/system/textfile"
)

// MergeCommand is what git calls, with the base, our and their versions of the pending harvest.
const MergeCommand = "merge-harvest"

// setUpMerging has git merge the files that every machine changes. An index keeps both sides'
// lines, and is then written again. It is set in this clone alone, so no file of the user's
// changes. The caller holds the lock.
func (v *Vault) setUpMerging() error {
	const driver = "lore-harvest"
	attributes := filepath.Join(v.gitDir(), "info", "attributes")
	if err := os.MkdirAll(filepath.Dir(attributes), 0o777); err != nil {
		return err
	}
	return errors.Join(
		v.git().SetMergeDriver(driver, MergeCommand, "--union", func(set func() error) error { return set() }),
		safefile.EnsureLines(attributes, "/"+pendingFile+" merge="+driver, "_index.md merge=union"))
}

// MergeHarvest leaves in ours what either side added, without what either removed. Git's own
// union would bring a removed line back whenever the other side had appended below it.
func MergeHarvest(basePath, oursPath, theirsPath string) error {
	base, err := readVersion(basePath)
	if err != nil {
		return err
	}
	ours, err := readVersion(oursPath)
	if err != nil {
		return err
	}
	theirs, err := readVersion(theirsPath)
	if err != nil {
		return err
	}
	var merged []string
	kept := map[string]int{}
	for _, line := range ours.lines {
		removed := max(0, base.counts[line]-theirs.counts[line]-max(0, base.counts[line]-ours.counts[line]))
		kept[line]++
		if line == "" || kept[line] > removed {
			merged = append(merged, line)
		}
	}
	seen := map[string]int{}
	for i, line := range theirs.lines {
		// Both may have added the same candidate; any other line belongs to the one above it.
		isTwin := strings.Contains(line, "h:") || strings.HasPrefix(line, "#") || base.counts == nil
		seen[line]++
		if line == "" || seen[line] <= base.counts[line] || isTwin && seen[line] <= ours.counts[line] {
			continue
		}
		if i > 0 && theirs.lines[i-1] == "" && len(merged) > 0 && merged[len(merged)-1] != "" {
			merged = append(merged, "")
		}
		merged = append(merged, line)
	}
	return safefile.ReplaceText(oursPath, strings.Join(merged, ours.end)+ours.end)
}

type version struct {
	lines  []string
	counts map[string]int // nil if the file is empty
	end    string
}

func readVersion(path string) (v version, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return v, err
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return v, fmt.Errorf("%s %w", pendingFile, err)
	}
	v.end = textfile.LineEnd(text)
	if text != "" {
		v.counts = map[string]int{}
	}
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)) {
		line = strings.TrimSuffix(line, "\n")
		v.lines = append(v.lines, line)
		v.counts[line]++
	}
	return v, nil
}
