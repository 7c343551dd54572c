package config

import (
	"cmp"
	"os"
	"os/user"
	"path/filepath"
	"strings"

	"lore/internal/system/textfile"
)

// HubFile returns the path of hub.json, which says what hub the machine is in.
func (c *Config) HubFile() string { return filepath.Join(c.StateDir, "hub.json") }

// takeHubNames lets the names under which the machine joined a hub stand before any others. A file that
// cannot be read is left for lore hub to report.
func (c *Config) takeHubNames() {
	var joined struct {
		Person, Machine string
		Left            bool
	}
	text, err := textfile.Read(c.HubFile())
	if err == nil && textfile.DecodeJSON(text, &joined) == nil && !joined.Left {
		c.hubPerson, c.machine = joined.Person, cmp.Or(joined.Machine, c.machine)
	}
}

// Machine is the name by which exports and a hub say that history was made here.
func (c *Config) Machine() string {
	if c.machine != "" {
		return c.machine
	}
	host, _ := os.Hostname() // one with no name stays unnamed
	// The domain changes with the network that a laptop is on.
	name, _, _ := strings.Cut(host, ".")
	return name
}

// Person is the name by which exports and a hub say whose history it is. It does not go by the environment,
// which differs between a shell and a service.
func (c *Config) Person() string {
	if c.hubPerson != "" {
		return c.hubPerson
	}
	return c.PersonOutsideHub()
}

// PersonOutsideHub is what [Config.Person] would be if the machine were in no hub.
func (c *Config) PersonOutsideHub() string {
	if c.person != "" {
		return c.person
	}
	account, err := user.Current()
	if err != nil {
		return ""
	}
	return account.Username[strings.LastIndex(account.Username, `\`)+1:] // without its Windows domain
}
