package main

import (
	"maps"
	"slices"
	"time"
)

// simEvents are what happens in a history, and how often. Each begins and ends with a clean working tree.
var simEvents = []struct {
	name   string
	times  int
	happen func(*simulation)
}{
	{"session", 24, func(s *simulation) { s.work(); s.commit() }},
	{"two sessions, one commit", 5, func(s *simulation) { s.work(); s.work(); s.commit() }},
	{"new file", 6, (*simulation).createFile},
	{"whole file rewritten", 4, (*simulation).rewriteFile},
	{"failed edit, then typed", 3, (*simulation).typeFailedEdit},
	{"same lines elsewhere", 3, (*simulation).repeatElsewhere},
	{"same lines again", 2, (*simulation).repeatAfterRemoval},
	{"thrown away", 3, (*simulation).throwAway},
	{"squash", 2, (*simulation).squash},
	{"rebase", 2, (*simulation).rebase},
	{"revert", 2, (*simulation).revert},
	{"reformat", 6, func(s *simulation) { s.reformat(pickOne(s.coder, s.paths())); s.commit() }},
	{"reformat before commit", 3, func(s *simulation) { s.reformat(s.work()); s.commit() }},
	{"human edit", 5, func(s *simulation) { s.editByHand(pickOne(s.coder, s.paths())); s.commit() }},
	{"human edit before commit", 3, func(s *simulation) { s.editByHand(s.work()); s.commit() }},
	{"human function", 6, func(s *simulation) { s.addByHand(pickOne(s.coder, s.paths())); s.commit() }},
	{"move within a file", 3, func(s *simulation) { s.moveFunction(false) }},
	{"move to another file", 4, func(s *simulation) { s.moveFunction(true) }},
	{"rename", 2, (*simulation).renameFile},
}

// live plays out a whole history, with the events in random order.
func (s *simulation) live() {
	s.event = "first files"
	for range 3 {
		s.save(s.newPath(), s.newFile(byHuman))
	}
	s.commit()
	for range 3 {
		s.createFile()
	}

	var order []int
	for i, event := range simEvents {
		order = append(order, slices.Repeat([]int{i}, event.times)...)
	}
	s.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	for _, i := range order {
		s.wait(8 * time.Hour)
		s.event = simEvents[i].name
		simEvents[i].happen(s)
	}

	s.event = "uncommitted"
	s.work()
	s.addByHand(s.work())
	s.create(s.startSession())
}

func (s *simulation) newFile(author string) codeFile {
	return codeFile{lines: s.signed(author, s.module()), indent: "  ", quote: `"`, trailingComma: true}
}

func (s *simulation) create(a *simSession) {
	path, f := s.newPath(), s.newFile(a.id)
	a.call(fileChange{path: path, versions: []string{"", f.String()}})
	s.save(path, f)
}

// edited returns the file after one edit by the author.
func (s *simulation) edited(author string, f codeFile) codeFile {
	switch roll := s.IntN(100); {
	case roll < 25:
		return f.replace(s.placeForFunction(f), s.signed(author, s.function()))
	case roll < 75:
		return f.replace(s.placeForStatement(f), s.signed(author, s.statement()))
	}
	return s.reworded(author, f)
}

func (s *simulation) reworded(author string, f codeFile) codeFile {
	span := s.lineToReword(f)
	line := s.reword(f.lines[span.start])
	return f.replace(span, s.signed(author, []codeLine{line}))
}

// edit has a session make several edits to a file in one call.
func (s *simulation) edit(a *simSession, path string, edits int, whole bool) {
	f := s.files[path]
	change := fileChange{path: path, versions: []string{f.String()}, whole: whole}
	for range edits {
		f = s.edited(a.id, f)
		change.versions = append(change.versions, f.String())
	}
	a.call(change)
	s.save(path, f)
}

// replace has a session put the given lines in a file.
func (s *simulation) replace(a *simSession, path string, span lineSpan, lines []codeLine) {
	before := s.files[path]
	after := before.replace(span, s.signed(a.id, lines))
	a.call(fileChange{path: path, versions: []string{before.String(), after.String()}})
	s.save(path, after)
}

// work is an ordinary session. It returns the last file that it changed.
func (s *simulation) work() string {
	a := s.startSession()
	path, _ := s.anyFile()
	for range 1 + s.IntN(4) {
		if s.percent(30) {
			path, _ = s.anyFile()
		}
		s.edit(a, path, pickOne(s.coder, []int{1, 1, 1, 1, 2, 3}), false)
	}
	return path
}

func (s *simulation) createFile() {
	s.create(s.startSession())
	s.commit()
}

func (s *simulation) rewriteFile() {
	path, _ := s.anyFile()
	s.edit(s.startSession(), path, 4, true)
	s.commit()
}

func (s *simulation) typeFailedEdit() {
	a := s.startSession()
	path, _ := s.anyFile()
	s.edit(a, path, 1, false)
	before := s.files[path]
	place, lines := s.placeForFunction(before), s.function()
	after := before.replace(place, lines)
	a.call(fileChange{path: path, versions: []string{before.String(), after.String()}, fails: true})
	s.commit()
	s.save(path, before.replace(place, s.signed(byHuman, lines)))
	s.commit()
}

// repeatElsewhere has two sessions write the same statements, in one file or in two.
func (s *simulation) repeatElsewhere() {
	lines := slices.Concat(s.statement(), s.statement())
	path, _ := s.anyFile()
	for range 2 {
		s.replace(s.startSession(), path, s.placeForStatement(s.files[path]), lines)
		s.commit()
		if s.percent(40) {
			path, _ = s.anyFile()
		}
	}
}

// repeatAfterRemoval has a session write again what another wrote, and a human took out.
func (s *simulation) repeatAfterRemoval() {
	path, before := s.anyFile()
	place, lines := s.placeForFunction(before), s.function()
	s.replace(s.startSession(), path, place, lines)
	s.commit()
	s.save(path, before)
	s.commit()
	s.replace(s.startSession(), path, place, lines)
	s.commit()
}

func (s *simulation) throwAway() {
	before := maps.Clone(s.files)
	s.work()
	s.run("git", "reset", "--hard")
	s.files = before
}

func (s *simulation) squash() {
	branched := s.lastCommit
	s.run("git", "switch", "--create", "topic")
	for range 2 {
		s.work()
		s.commit()
	}
	s.run("git", "switch", "main")
	s.run("git", "merge", "--squash", "topic")
	s.lastCommit = branched
	s.commit()
	s.run("git", "branch", "--delete", "--force", "topic")
}

// rebase has sessions work on a branch while a human changes another file on main.
func (s *simulation) rebase() {
	path, _ := s.anyFile()
	s.addByHand(path)
	s.commit()
	onMain := s.files[path]
	delete(s.files, path) // so that the branch leaves it alone
	s.run("git", "switch", "--create", "topic", "main~")
	for range 2 {
		s.work()
		s.commit()
	}
	s.wait(48 * time.Hour)
	s.run("git", "rebase", "main")
	s.run("git", "switch", "--force-create", "main")
	s.run("git", "branch", "--delete", "topic")
	s.files[path] = onMain
}

// revert has a session replace a function, which a human then brings back.
func (s *simulation) revert() {
	path, before := s.anyFile()
	span := pickOne(s.coder, before.functions())
	s.replace(s.startSession(), path, span, s.function())
	s.commit()
	s.wait(24 * time.Hour)
	s.run("git", "revert", "--no-edit", "HEAD")
	s.files[path] = before.replace(span, s.touched(before.lines[span.start:span.end]))
}

// reformat changes a file's style in one or two ways.
func (s *simulation) reformat(path string) {
	before := s.files[path]
	f := before
	for _, way := range s.Perm(4)[:1+s.IntN(2)] {
		switch way {
		case 0:
			f.indent = map[string]string{"  ": "    ", "    ": "\t", "\t": "  "}[f.indent]
		case 1:
			f.quote = map[string]string{`"`: "'", "'": `"`}[f.quote]
		case 2:
			f.trailingComma = !f.trailingComma
			f.lines = joinCalls(f.lines)
		case 3:
			f.lines = wrapCalls(f.lines)
		}
	}
	unchanged := map[string]bool{}
	for i := range before.lines {
		unchanged[before.formatted(i)] = true
	}
	f.lines = slices.Clone(f.lines)
	for i := range f.lines {
		if !unchanged[f.formatted(i)] {
			f.lines[i].event = s.event
		}
	}
	s.save(path, f)
}

func (s *simulation) editByHand(path string) {
	for range 1 + s.IntN(4) {
		s.save(path, s.reworded(byHuman, s.files[path]))
	}
	f := s.files[path]
	s.save(path, f.replace(s.placeForStatement(f), s.signed(byHuman, s.statement())))
}

func (s *simulation) addByHand(path string) {
	f := s.files[path]
	s.save(path, f.replace(s.placeForFunction(f), s.signed(byHuman, s.function())))
}

func (s *simulation) moveFunction(toAnotherFile bool) {
	from, f := s.anyFile()
	for len(f.functions()) < 3 { // files begin with three, so some file has as many
		from, f = s.anyFile()
	}
	span := pickOne(s.coder, f.functions())
	moved := s.touched(f.lines[span.start:span.end])
	s.save(from, f.replace(span, nil))

	to := from
	for toAnotherFile && to == from {
		to, _ = s.anyFile()
	}
	place := s.placeForFunction(s.files[to])
	for to == from && place.start == span.start {
		place = s.placeForFunction(s.files[to])
	}
	s.save(to, s.files[to].replace(place, moved))
	s.commit()
}

func (s *simulation) renameFile() {
	from, f := s.anyFile()
	to := s.newPath()
	f.lines = s.touched(f.lines)
	s.save(to, f)
	s.run("git", "rm", from)
	delete(s.files, from)
	s.commit()
}
