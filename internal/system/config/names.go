package config

import (
	"os"
	"os/user"
	"strings"
)

// Machine is the name by which exports say that history was made here.
func (c *Config) Machine() string {
	if c.machine != "" {
		return c.machine
	}
	host, _ := os.Hostname() // one with no name stays unnamed
	// The domain changes with the network that a laptop is on.
	name, _, _ := strings.Cut(host, ".")
	return name
}

// Person is the name by which exports say whose history it is. It does not go by the environment,
// which differs between a shell and a service.
func (c *Config) Person() string {
	if c.person != "" {
		return c.person
	}
	account, err := user.Current()
	if err != nil {
		return ""
	}
	return account.Username[strings.LastIndex(account.Username, `\`)+1:] // without its Windows domain
}
