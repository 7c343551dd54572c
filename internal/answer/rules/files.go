package rules

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/system/textfile"
	"lore/internal/text/intent"
)

// UserFiles returns the files in which agents look for the user's instructions for every project.
func UserFiles(from *config.Config) []string {
	cfg := *from
	cfg.Environment = nil // Place adds to it, and these variables do not place lore's folders
	return slices.Concat(
		filesIn(cfg.ClaudeDir, "CLAUDE.md", "rules/"),
		filesIn(cfg.Place("CODEX_HOME", "~/.codex"), "AGENTS.md"),
		filesIn(cfg.Place("GEMINI_CLI_HOME", "~/"), ".gemini/GEMINI.md"),
		filesIn(cfg.XDGConfig, "opencode/AGENTS.md"),
	)
}

// projectFiles returns those for one project, in each of its clones.
func projectFiles(tx *store.Tx, project string) (paths []string, err error) {
	if project == "" {
		return nil, nil
	}
	in, err := scope.Filter{Project: project, ProjectPath: project, OnlyStored: true}.Resolve(tx)
	if err != nil {
		return nil, err
	}
	for _, clone := range in.Aliases.Clones {
		paths = append(paths, filesIn(clone, "CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", ".claude/rules/", "AGENTS.md", "GEMINI.md", ".github/copilot-instructions.md")...)
	}
	return paths, nil
}

// filesIn returns the paths of names in a folder. A name that ends in "/" stands for the markdown files in it.
func filesIn(dir string, names ...string) (paths []string) {
	if !filepath.IsAbs(dir) { // it is unknown, or of another system
		return nil
	}
	for _, name := range names {
		path := filepath.Join(dir, name)
		if !strings.HasSuffix(name, "/") {
			paths = append(paths, path)
			continue
		}
		entries, _ := os.ReadDir(path) // few have the folder
		for _, entry := range entries {
			if strings.HasSuffix(entry.Name(), ".md") {
				paths = append(paths, filepath.Join(path, entry.Name()))
			}
		}
	}
	return paths
}

// An instructionFile is one that an agent reads at the start of a session.
type instructionFile struct {
	path         string
	instructions []intent.Instruction
}

// readFiles reads some files, and those that they bring in as "@docs/style.md" does. One that cannot
// be read says nothing, which at worst lists a rule that it has.
func readFiles(paths []string) (files []instructionFile) {
	const mostFiles = 200
	queue := slices.Clone(paths)
	for i := 0; i < min(len(queue), mostFiles); i++ {
		text, err := textfile.Read(queue[i])
		if err != nil || text == "" {
			continue
		}
		files = append(files, instructionFile{queue[i], intent.Instructions(text)})
		for field := range strings.FieldsSeq(text) {
			name, isImport := strings.CutPrefix(strings.TrimRight(field, ".,"), "@")
			path := filepath.Join(filepath.Dir(queue[i]), name)
			if isImport && strings.HasSuffix(name, ".md") && !slices.Contains(queue, path) {
				queue = append(queue, path)
			}
		}
	}
	return files
}
