package setup

import "slices"

// recognise returns a registration for a peer that the record lacks. Its settings may still have what an
// earlier setup wrote, as when lore's folder was deleted or the settings came from another machine. The
// server's entry tells how that lore was run, and so what its hooks would be to the letter.
func (j *job) recognise(p peer) *registration {
	r := &registration{Agent: p.name, Dir: p.Dir}
	for _, path := range slices.DeleteFunc(slices.Clone(p.Servers.Files), func(path string) bool { return !exists(path) }) {
		f, err := readServerFile(path, p.serverList())
		if err != nil || len(f.Command) != 2 || f.Command[1] != "mcp" {
			continue
		}
		earlier := p.launchedBy(f.launch)
		if earlier.OwnFile.Path != "" {
			r.HookFile, r.HookDigests = earlier.OwnFile.Path, []string{digest(earlier.OwnFile.Content)}
		} else {
			r.HookFile, r.Hooks = earlier.Entries.File, earlier.Entries.List
		}
		if hooks, err := j.hooksOf(p, r); err != nil || !hooks.isOurs {
			break // so the user wrote the server's entry
		}
		skill, _ := recallSkill(p) // it is built in
		r.File, r.Launches, r.Skills = path, []launch{f.launch}, []string{digest(skill)}
		return r
	}
	return &registration{Agent: p.name, Dir: p.Dir}
}
