package setup

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lore/internal/transcript/hooking"
)

// A registration is what setup has changed in one folder of a peer. Each list has what setup wrote
// last, and what it wrote before that, in case it was killed in between. Anything else is the user's.
type registration struct {
	Agent   string   `json:"agent"`
	Dir     string   `json:"folder"`
	NewDirs []string `json:"created_folders,omitempty"`

	File       string   `json:"file,omitempty"` // that lists the MCP server
	Launches   []launch `json:"servers,omitempty"`
	NewFile    bool     `json:"created_file"`
	NewSection bool     `json:"created_section"`

	Skills []string `json:"skill_digests,omitempty"`

	HookFile    string          `json:"hook_file,omitempty"`
	HookDigests []string        `json:"hook_digests,omitempty"` // if all of the file is lore's
	Hooks       []hooking.Entry `json:"hooks,omitempty"`        // if only these entries are
	NewHookFile bool            `json:"created_hook_file,omitempty"`
	NewHookKeys []string        `json:"created_hook_keys,omitempty"`
}

// A part is the hooks, the MCP server or the skill, as one peer has it.
type part struct {
	name      string
	isMissing bool   // wholly or in part
	isOurs    bool   // setup wrote what is there
	isCurrent bool   // and would write the same today
	usersOwn  string // a sentence, if the user has their own in its place
	isAstray  bool   // and that runs another lore than this

	// put writes it. Only if asked to does it add what is missing.
	put func(withMissing bool) error
}

const hooksPart = "hooks"

func (j *job) registrationOf(p peer) *registration {
	for _, r := range j.record.Peers {
		if r.Agent == p.name && r.Dir == p.Dir {
			return r
		}
	}
	return j.recognise(p)
}

func (j *job) partsOf(p peer, r *registration) (parts []part, err error) {
	for _, look := range []func(peer, *registration) (part, error){j.hooksOf, j.serverOf, j.skillOf} {
		next, err := look(p, r)
		if err != nil {
			return nil, err
		}
		parts = append(parts, next)
	}
	return parts, nil
}

// registerPeers only warns of a peer that fails, so that the rest is still set up.
func (j *job) registerPeers(peers []peer, accept func(string) bool) {
	for _, p := range peers {
		if err := j.register(p, accept); err != nil {
			j.IsUnfinished = true
			j.warn("%s is not fully set up: %v; mend that, and run lore setup again", p.Title, err)
		}
	}
}

// register offers what is missing, and brings what setup added before up to date without asking.
func (j *job) register(p peer, accept func(string) bool) error {
	r := j.registrationOf(p)
	if len(r.Launches) > 0 && !slices.Contains(j.record.Peers, r) { // it was recognised
		if err := j.recordPeer(r, r.File); err != nil {
			return err
		}
	}
	parts, err := j.partsOf(p, r)
	if err != nil {
		return err
	}
	var missing []string
	for _, next := range parts {
		if next.isMissing {
			missing = append(missing, next.name)
		}
		if next.usersOwn != "" {
			j.warn("%s", next.usersOwn)
		}
	}
	question := fmt.Sprintf("Add lore's %s to %s?", inWords(missing), p.Title)
	withMissing := len(missing) > 0 && accept(question)
	if len(missing) > 0 && !withMissing {
		j.Declined = append(j.Declined, question)
	}
	needsApproval := false
	for _, next := range parts {
		if isDue := next.isMissing && withMissing || next.isOurs && !next.isCurrent; !isDue {
			continue
		}
		if err := next.put(withMissing); err != nil {
			return fmt.Errorf("its %s cannot be written: %w", next.name, err)
		}
		needsApproval = needsApproval || next.name == hooksPart && p.ToApprove != ""
	}
	if needsApproval {
		j.ToApprove = append(j.ToApprove, p.ToApprove)
	}
	return nil
}

// inWords returns such as "a, b and c".
func inWords(names []string) string {
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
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

// unregisterPeers takes its paths from the record alone, since the environment may have changed.
func (j *job) unregisterPeers() (err error) {
	var dirs []string
	peers := allPeers(j.cfg, "")
	for _, r := range j.record.Peers {
		if i := slices.IndexFunc(peers, func(p peer) bool { return p.name == r.Agent }); i >= 0 {
			// What can be removed is, whatever fails. One file may have both the server and the hooks.
			err = errors.Join(err, j.removeServer(peers[i], r), j.removeHooks(peers[i], r), j.removeOwnFile(r.skillFile(), r.Skills))
		}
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
