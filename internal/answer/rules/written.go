package rules

import (
	"slices"
	"strings"

	"lore/internal/store"
	"lore/internal/system/textfile"
	"lore/internal/text/intent"
)

// written knows what the agents' instruction files say. It reads a project's when first asked.
type written struct {
	tx        *store.Tx
	model     Model
	user      []instructionFile
	byProject map[string][]instructionFile
}

func newWritten(tx *store.Tx, from Sources) *written {
	return &written{tx: tx, model: from.Model, user: readFiles(from.UserFiles), byProject: map[string][]instructionFile{}}
}

// setAside returns the sayings of the projects that lack the rule. If those make no rule by
// themselves, it returns all, and a file that has it.
func (w *written) setAside(g group) (counted group, path string, err error) {
	if path, err = w.fileSaying(g, w.user); path != "" || err != nil {
		return g, path, err
	}
	unwritten := g
	for _, project := range g.projects() {
		files, err := w.filesOf(project)
		if err != nil {
			return nil, "", err
		}
		found, err := w.fileSaying(g, files)
		if err != nil {
			return nil, "", err
		}
		if found != "" {
			path, unwritten = found, unwritten.where(func(s *saying) bool { return s.project != project })
		}
	}
	if unwritten.isRule() {
		return unwritten, "", nil
	}
	return g, path, nil
}

func (w *written) filesOf(project string) ([]instructionFile, error) {
	if files, isRead := w.byProject[project]; isRead {
		return files, nil
	}
	paths, err := projectFiles(w.tx, project)
	if err != nil {
		return nil, err
	}
	w.byProject[project] = readFiles(paths)
	return w.byProject[project], nil
}

// fileSaying returns the path of the first file that has the group's rule, or "".
func (w *written) fileSaying(g group, files []instructionFile) (string, error) {
	for _, file := range files {
		if g.saidBy(file.instructions) != "" {
			return file.path, nil
		}
		if w.model == nil {
			continue
		}
		isMeant, err := g.isMeantBy(file.instructions, w.model)
		if isMeant || err != nil {
			return file.path, err
		}
	}
	return "", nil
}

// saidBy returns the instruction that has the group's rule in much the same words, or "".
func (g group) saidBy(instructions []intent.Instruction) string {
	core, typical := g.core(), g.typical()
	for _, instruction := range instructions {
		wording := strings.TrimPrefix(instruction.Text, standingLabel)
		isVerbatim := slices.ContainsFunc(g, func(s *saying) bool { return strings.EqualFold(s.Text, wording) })
		directs := slices.ContainsFunc(instruction.Directives, func(d intent.Directive) bool { return covers(d.Terms, core, typical.Terms) })
		// A sentence that only describes must be about nothing else: "Commits are small".
		isAside := slices.ContainsFunc(instruction.Terms, func(t intent.Term) bool { return t.Kind == intent.Detail && !slices.Contains(core, wordOf(t)) })
		if isVerbatim || directs || !isAside && covers(instruction.Terms, core, typical.Terms) {
			return instruction.Text
		}
	}
	return ""
}

// covers reports whether some terms have all of a rule's core, but for parts of the work that it
// names in passing.
func covers(terms []intent.Term, core []word, typical []intent.Term) bool {
	found := 0
	for _, w := range core {
		isTopic := slices.ContainsFunc(typical, func(t intent.Term) bool { return t.IsTopic && wordOf(t) == w })
		switch {
		case slices.ContainsFunc(terms, func(t intent.Term) bool { return wordOf(t) == w }):
			found++
		case isTopic, w.kind != intent.Practice:
			return false
		}
	}
	return 2*found > len(core) && !contradict(terms, typical)
}

// isMeantBy reports whether a model finds the group's rule among some instructions. It is shown only
// those that share a word with the rule.
func (g group) isMeantBy(instructions []intent.Instruction, model Model) (bool, error) {
	const mostCompared = 30
	typical := g.typical().Directive
	var near []intent.Directive
	texts := []string{typical.Text}
	for _, instruction := range instructions {
		for _, d := range instruction.Directives {
			if len(near) < mostCompared && slices.ContainsFunc(d.Terms, func(t intent.Term) bool { return hasStem(typical.Terms, t.Stem) }) {
				near, texts = append(near, d), append(texts, d.Text)
			}
		}
	}
	if err := model.Read(texts); err != nil {
		return false, err
	}
	for _, d := range near {
		if model.Similarity(typical.Text, d.Text) < sameRule {
			continue
		}
		if isSame, err := mayBeSame(typical, d, model); isSame || err != nil {
			return isSame, err
		}
	}
	return false, nil
}

// SaidIn returns the sentence of a file that has the rule already, or "". The file need not exist.
func (r *Rule) SaidIn(path string) (string, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return "", err
	}
	return r.all.saidBy(intent.Instructions(text)), nil
}
