// Package service is what every front end calls. It owns opening the store, moving in, catching
// up, scope and search policy, so that the command line, MCP and the pages cannot disagree.
//
// A [Service] lives as long as its process. A [Call] is one command, tool call or page: it opens
// nothing until it is asked something, and sees the settings, transcripts and time as they are
// then. A question about history is a [Report], and its result an [Answer]. Hooks and the status
// line, which may not wait, have a [Peek] instead of a call.
//
// Nothing here writes to a terminal. Warnings go to the call's [Listener], and advice that
// depends on the front end is a [Hint].
package service

import (
	"errors"
	"os"
	"time"

	"lore/internal/answer/rules"
	"lore/internal/index/vector"
	"lore/internal/system/config"
	"lore/internal/upkeep/demo"
)

// A Service is what the calls of one process share. The zero value serves the user's own history.
type Service struct {
	// Demo replaces that with a made-up history in a throw-away folder. Set it before any call
	// is asked anything.
	Demo bool

	demoDir string
	places  *config.Config // where things are; a call loads the settings themselves
	engine  *vector.Engine
	rules   rules.Memory
	shared  *shared // nil until [Call.Share]
}

// Begin starts a call. The caller must end it.
func (s *Service) Begin(listener Listener) *Call {
	c := &Call{service: s, listener: listener, now: time.Now(), config: s.places, mode: standalone{}}
	if s.shared != nil {
		c.mode = s.shared
	}
	return c
}

// Getenv reads the environment, of which the demo has only a home of its own.
func (s *Service) Getenv(name string) string {
	switch {
	case !s.Demo:
		return os.Getenv(name)
	case name == "HOME":
		return s.demoDir
	}
	return ""
}

func (s *Service) locate(now time.Time) (err error) {
	if s.Demo && s.demoDir == "" {
		s.demoDir, err = demo.Create(now)
	}
	if s.places == nil {
		s.places = config.Locate(s.Getenv)
	}
	return err
}

// Vectors returns the embedding engine. Even the demo gets the user's model, which it only reads.
func (s *Service) Vectors() *vector.Engine {
	if s.engine == nil {
		s.engine = vector.New(config.Locate(os.Getenv))
	}
	return s.engine
}

// Close closes the store that calls shared, and deletes the demo. Every call must have ended.
func (s *Service) Close() error {
	var err error
	if s.shared != nil {
		err = s.shared.close()
	}
	if s.demoDir != "" {
		err = errors.Join(err, os.RemoveAll(s.demoDir))
	}
	return err
}
