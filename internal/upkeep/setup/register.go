package setup

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lore/internal/transcript/agents"
)

// A registration is what setup has changed in one folder of a peer.
type registration struct {
	Agent string `json:"agent"`
	Dir   string `json:"folder"`
	File  string `json:"file,omitempty"`

	// What setup wrote last, and before that, in case it was killed in between. Anything else is the user's.
	Launches []launch `json:"servers,omitempty"`
	Skills   []string `json:"skill_digests,omitempty"`

	NewFile    bool     `json:"created_file"`
	NewSection bool     `json:"created_section"`
	NewDirs    []string `json:"created_folders,omitempty"`
}

func (r *registration) skillFile() string {
	return filepath.Join(r.Dir, "skills", skillName, "SKILL.md")
}

func (r *registration) ownsServer(f *serverFile) bool {
	return f.hasServer && f.path == r.File && slices.ContainsFunc(r.Launches, f.equals)
}

func (r *registration) ownsSkill() bool {
	data, err := os.ReadFile(r.skillFile())
	return err == nil && slices.Contains(r.Skills, digest(data))
}

// registerPeers only warns of a peer that fails, so that the rest is still set up.
func (j *job) registerPeers(peers []peer, req Request) {
	agents.All(j.cfg) // which adds their own variables to the environment
	l := launch{Command: []string{req.Binary, "mcp"}, Env: map[string]string{}}
	for _, variable := range j.cfg.Environment { // Codex passes almost none on by itself
		name, value, _ := strings.Cut(variable, "=")
		l.Env[name] = value
	}
	for _, p := range peers {
		if err := j.register(p, l, req.Accept); err != nil {
			j.warn("%s is not set up: %v; mend that, and run lore setup again", p.title, err)
		}
	}
}

// register offers what is missing, and brings what setup added before up to date without asking.
func (j *job) register(p peer, l launch, accept func(string) bool) error {
	r := &registration{Agent: p.program, Dir: p.dir}
	if i := slices.IndexFunc(j.record.Peers, func(r *registration) bool { return r.Agent == p.program && r.Dir == p.dir }); i >= 0 {
		r = j.record.Peers[i]
	}
	listed, err := listedServer(p, r)
	if err != nil {
		return err
	}
	var missing []string
	withServer, withSkill, skill := listed != nil && r.ownsServer(listed), r.ownsSkill(), installedSkill(p)
	if listed == nil {
		missing = append(missing, "MCP server")
	} else if !withServer {
		j.warn("%s has your own server named %s, which stays as it is", listed.path, serverName)
	}
	if skill == "" {
		missing = append(missing, "recall skill")
	} else if !withSkill {
		j.warn("%s is your own skill, and stays as it is", skill)
	}
	if len(missing) > 0 {
		if question := fmt.Sprintf("Add lore's %s to %s?", strings.Join(missing, " and "), p.title); accept(question) {
			withServer, withSkill = withServer || listed == nil, withSkill || skill == ""
		} else {
			j.Declined = append(j.Declined, question)
		}
	}
	if withServer {
		if listed == nil {
			r.File = p.files[0]
		}
		err = j.putServer(p, r, l)
	}
	if err == nil && withSkill {
		err = j.putSkill(p, r)
	}
	return err
}

// listedServer returns the file that has a server named lore, or nil.
func listedServer(p peer, r *registration) (*serverFile, error) {
	for _, path := range append([]string{r.File}, p.files...) {
		if !exists(path) {
			continue
		}
		if f, err := readServerFile(path, serverLists[p.program]); err != nil || f.hasServer {
			return f, err
		}
	}
	return nil, nil
}

// installedSkill returns the file of a skill with the recall skill's name, or "".
func installedSkill(p peer) string {
	for _, dir := range p.skills {
		if path := filepath.Join(dir, skillName, "SKILL.md"); dir != "" && exists(path) {
			return path
		}
	}
	return ""
}

// putServer reads the file afresh, since a question may have waited long for its answer.
func (j *job) putServer(p peer, r *registration, l launch) error {
	f, err := readServerFile(r.File, serverLists[p.program])
	if err != nil || f.hasServer && (f.equals(l) || !r.ownsServer(f)) {
		return err
	}
	verb := "Added lore's MCP server to"
	r.Launches = []launch{l}
	if f.hasServer {
		verb = "Updated lore's MCP server for"
		r.Launches = append(r.Launches, f.launch)
	} else {
		r.NewFile, r.NewSection = !exists(f.path), !f.hasSection
	}
	if err := j.recordPeer(r, f.path); err != nil {
		return err
	}
	if err = f.put(l); err == nil {
		j.did("%s %s, in %s.", verb, p.title, f.path)
	}
	return err
}

func (j *job) putSkill(p peer, r *registration) error {
	skill, err := recallSkill(p)
	old, readErr := os.ReadFile(r.skillFile())
	if err != nil || slices.Equal(old, skill) || readErr == nil && !r.ownsSkill() {
		return err
	}
	r.Skills = []string{digest(skill)}
	if readErr == nil {
		r.Skills = append(r.Skills, digest(old))
	}
	if err := j.recordPeer(r, r.skillFile()); err != nil {
		return err
	}
	if _, err = ensureFile(r.skillFile(), skill, 0o600); err == nil {
		j.did("Wrote the recall skill for %s to %s.", p.title, r.skillFile())
	}
	return err
}

// recordPeer saves r, with the folders that writing a file will create.
func (j *job) recordPeer(r *registration, file string) error {
	for dir := filepath.Dir(file); !exists(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if !slices.Contains(r.NewDirs, dir) {
			r.NewDirs = append(r.NewDirs, dir)
		}
	}
	if !slices.Contains(j.record.Peers, r) {
		j.record.Peers = append(j.record.Peers, r)
	}
	return j.saveRecord()
}

// unregisterPeers goes by the record alone, since the environment may have changed.
func (j *job) unregisterPeers() (err error) {
	var dirs []string
	for _, r := range j.record.Peers {
		err = errors.Join(err, j.removeServer(r), j.removeSkill(r)) // what can be removed is, whatever fails
		dirs = append(dirs, r.NewDirs...)
	}
	slices.Sort(dirs)
	for _, dir := range slices.Backward(dirs) {
		if info, err := os.Lstat(dir); err == nil && info.IsDir() {
			_ = os.Remove(dir) // one that has come into use stays
		}
	}
	return err
}

func (j *job) removeServer(r *registration) error {
	list, isKnown := serverLists[r.Agent]
	if !isKnown || !exists(r.File) {
		return nil
	}
	f, err := readServerFile(r.File, list)
	if err != nil || !f.hasServer {
		return err
	}
	if !r.ownsServer(f) {
		j.warn("you have changed the server named %s in %s, so it stays", serverName, f.path)
		return nil
	}
	if err = f.remove(r.NewSection, r.NewFile); err == nil {
		j.did("Took lore's MCP server out of %s.", f.path)
	}
	return err
}

func (j *job) removeSkill(r *registration) error {
	if len(r.Skills) == 0 || !exists(r.skillFile()) {
		return nil
	}
	if !r.ownsSkill() {
		j.warn("you have changed %s, so it stays", r.skillFile())
		return nil
	}
	err := os.Remove(r.skillFile())
	if err == nil {
		j.did("Removed %s.", r.skillFile())
	}
	return err
}
