package setup

import (
	"fmt"
	"maps"
	"slices"
)

// A launch is how an agent starts an MCP server.
type launch struct {
	Command []string          `json:"command"`
	Env     map[string]string `json:"env"`
}

func (l launch) equals(other launch) bool {
	return slices.Equal(l.Command, other.Command) && maps.Equal(l.Env, other.Env)
}

// A listing is what a configuration says of the server named lore.
type listing struct {
	launch
	hasServer, hasSection bool
}

// A serverList reads and edits the text of an agent's configuration, and keeps the rest of it as it is.
type serverList interface {
	// blank is the text that a new file starts from.
	blank() string
	read(text string) (listing, error)
	// put adds the server, or changes its launch and keeps its other options.
	put(text string, l launch) (string, error)
	// remove takes out the server and, if asked to, a section that this leaves empty.
	remove(text string, withSection bool) (string, error)
}

// A serverFile is an agent's configuration, which need not exist.
type serverFile struct {
	listing
	path, text string
	list       serverList
}

func readServerFile(path string, list serverList) (f *serverFile, err error) {
	f = &serverFile{path: path, list: list}
	if f.text, err = readText(path, list.blank()); err != nil {
		return nil, err
	}
	if f.listing, err = list.read(f.text); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

func (f *serverFile) put(l launch) error {
	text, err := f.list.put(f.text, l)
	if err != nil {
		return fmt.Errorf("%s: %w", f.path, err)
	}
	return f.save(text, l)
}

func (f *serverFile) remove(withSection, withFile bool) error {
	text, err := f.list.remove(f.text, withSection)
	if err != nil {
		return fmt.Errorf("%s: %w", f.path, err)
	}
	if withFile && text == f.list.blank() {
		return saveOrRemove(f.path, text, true)
	}
	return f.save(text, launch{})
}

// save reads the text back first, since an agent does not start with a broken configuration.
func (f *serverFile) save(text string, want launch) error {
	if now, err := f.list.read(text); err != nil || !now.equals(want) {
		return fmt.Errorf("%s is laid out in a way that lore cannot edit", f.path)
	}
	return saveText(f.path, text)
}

func (r *registration) ownsServer(f *serverFile) bool {
	return f.hasServer && f.path == r.File && slices.ContainsFunc(r.Launches, f.equals)
}

func (j *job) serverOf(p peer, r *registration) (part, error) {
	server := part{name: "MCP server", isMissing: true}
	file := p.Servers.Files[0]
	for _, path := range append([]string{r.File}, p.Servers.Files...) {
		if !exists(path) {
			continue
		}
		f, err := readServerFile(path, p.serverList())
		if err != nil {
			return server, err
		}
		if f.hasServer {
			file, server.isMissing, server.isOurs, server.isCurrent = path, false, r.ownsServer(f), f.equals(p.server)
			break
		}
	}
	if !server.isMissing && !server.isOurs {
		server.usersOwn = fmt.Sprintf("%s has your own server named %s, which stays as it is", file, serverName)
	}
	server.put = func(bool) error { return j.putServer(p, r, file) }
	return server, nil
}

// putServer reads the file afresh, since a question may have waited long for its answer.
func (j *job) putServer(p peer, r *registration, file string) error {
	f, err := readServerFile(file, p.serverList())
	if err != nil || f.hasServer && !r.ownsServer(f) {
		return err
	}
	verb := "Added lore's MCP server to"
	r.File, r.Launches = file, []launch{p.server}
	if f.hasServer {
		verb = "Updated lore's MCP server for"
		r.Launches = append(r.Launches, f.launch)
	} else {
		r.NewFile, r.NewSection = !exists(f.path), !f.hasSection
	}
	if err := j.recordPeer(r, f.path); err != nil {
		return err
	}
	if err = f.put(p.server); err == nil {
		j.did("%s %s, in %s.", verb, p.Title, f.path)
	}
	return err
}

func (j *job) removeServer(p peer, r *registration) error {
	if !exists(r.File) {
		return nil
	}
	f, err := readServerFile(r.File, p.serverList())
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
