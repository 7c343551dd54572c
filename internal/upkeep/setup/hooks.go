package setup

import (
	"path/filepath"
	"slices"
	"strings"

	"lore/internal/transcript/hooking"
)

func (j *job) hooksOf(p peer, r *registration) (part, error) {
	if p.OwnFile.Path != "" {
		r.HookFile = p.OwnFile.Path
		hooks := j.ownFileOf(hooksPart, p, r, ownFile{p.OwnFile.Path, p.OwnFile.Content, &r.HookDigests})
		if !hooks.isMissing && !hooks.isOurs {
			hooks.usersOwn = p.OwnFile.Path + " is your own, and stays as it is"
		}
		return hooks, nil
	}
	f, err := readHookFile(p.Entries.File, p.Entries.Blank)
	if err != nil {
		return part{}, err
	}
	hooks := part{name: hooksPart, isCurrent: true, put: func(withMissing bool) error { return j.putEntries(p, r, withMissing) }}
	for _, wanted := range p.Entries.List {
		switch {
		case f.placeOf(wanted.Event, r.Hooks) >= 0:
			hooks.isOurs = true
			hooks.isCurrent = hooks.isCurrent && f.placeOf(wanted.Event, []hooking.Entry{wanted}) >= 0
		case f.placeOfAny(wanted.Event, p) >= 0:
			hooks.usersOwn = f.path + " has your own hook that runs lore, which stays as it is"
			if f.runsAnother(wanted.Event, p) {
				hooks.isAstray = true
			}
		default:
			hooks.isMissing = true
		}
	}
	if hooks.isAstray {
		hooks.usersOwn += "; it does not name " + p.server.Command[0] + ", so mend its path"
	}
	return hooks, nil
}

// runsAnother reports whether the user's own entry for an event gives a path to lore that is not this one's.
func (f *hookFile) runsAnother(event string, p peer) bool {
	entry := string(f.entriesOf(event)[f.placeOfAny(event, p)])
	before, _, _ := strings.Cut(entry, p.afterProgram())
	if strings.Contains(before, filepath.ToSlash(p.server.Command[0])) {
		return false
	}
	// A bare name, or a path that the shell expands, may well lead to this lore.
	program := before[strings.LastIndexAny(before, ` "`)+1:]
	return strings.Contains(program, "/") && !strings.ContainsAny(program, "~$")
}

// afterProgram is what follows lore's path in a command that runs its hook for this agent.
func (p peer) afterProgram() string { return " " + strings.Join(hookArguments(p.name), " ") }

// placeOfAny returns the place of an event's first entry that runs lore's hook, whoever wrote it, or -1.
func (f *hookFile) placeOfAny(event string, p peer) int {
	return slices.IndexFunc(f.entriesOf(event), func(entry []byte) bool { return strings.Contains(string(entry), p.afterProgram()) })
}

// putEntries reads the file afresh, since a question may have waited long for its answer.
func (j *job) putEntries(p peer, r *registration, withMissing bool) error {
	f, err := readHookFile(p.Entries.File, p.Entries.Blank)
	if err != nil {
		return err
	}
	message := "Updated lore's hooks for %s, in %s."
	var written []hooking.Entry
	for _, wanted := range p.Entries.List {
		place := f.placeOf(wanted.Event, r.Hooks)
		switch {
		case place >= 0:
			written = append(written, hooking.Entry{Event: wanted.Event, Value: f.entriesOf(wanted.Event)[place]})
			err = f.replace(wanted, place)
		case withMissing && f.placeOfAny(wanted.Event, p) < 0:
			message = "Added lore's hooks to %s, in %s."
			r.NewHookKeys = append(r.NewHookKeys, f.missingKeys(wanted.Event)...)
			err = f.add(wanted)
		}
		if err != nil {
			return err
		}
	}
	// What another release wrote for other events stays known, for uninstall.
	others := slices.DeleteFunc(slices.Clone(r.Hooks), func(e hooking.Entry) bool {
		return slices.ContainsFunc(p.Entries.List, func(wanted hooking.Entry) bool { return wanted.Event == e.Event })
	})
	r.HookFile, r.Hooks = f.path, slices.Concat(p.Entries.List, written, others)
	r.NewHookFile = r.NewHookFile || !exists(f.path)
	if err := j.recordPeer(r, f.path); err != nil {
		return err
	}
	if err = saveText(f.path, f.String()); err == nil {
		j.did(message, p.Title, f.path)
	}
	return err
}

func (j *job) removeHooks(p peer, r *registration) error {
	if len(r.Hooks) == 0 || !exists(r.HookFile) {
		return j.removeOwnFile(r.HookFile, r.HookDigests)
	}
	f, err := readHookFile(r.HookFile, p.Entries.Blank)
	if err != nil {
		return err
	}
	before, hasChanged := f.String(), false
	for _, entry := range r.Hooks {
		if place := f.placeOf(entry.Event, r.Hooks); place >= 0 {
			f.remove(entry.Event, place, p.Entries.Placeholder)
		}
		hasChanged = hasChanged || f.placeOfAny(entry.Event, p) >= 0 && f.placeOf(entry.Event, r.Hooks) < 0
	}
	if hasChanged {
		j.warn("%s has a hook that runs lore and is not as setup wrote it, so that stays", f.path)
	}
	f.removeEmpty(r.NewHookKeys)
	if f.String() == before {
		return nil
	}
	isOurs := r.NewHookFile || r.NewFile && r.File == f.path
	if err = saveOrRemove(f.path, f.String(), isOurs && f.String() == f.blank); err == nil {
		j.did("Took lore's hooks out of %s.", f.path)
	}
	return err
}
