package service

import (
	"fmt"

	"lore/internal/index/ingest"
)

// A Listener hears what happens during a call, as it happens. Any field may be nil.
type Listener struct {
	// Warn is given what went wrong without stopping the call. It may have several lines.
	Warn func(message string)

	// MovedIn is told of a database of the graph plugin's that was merged into the store.
	MovedIn func(path string, imported ingest.Imported)

	// Progress is asked for a bar as a task such as "Indexing" starts.
	Progress func(task string) Bar
}

// A Bar shows how far a task has come.
type Bar interface {
	Update(done, total int64)
	Clear()
}

type noBar struct{}

func (noBar) Update(_, _ int64) {}
func (noBar) Clear()            {}

// Warn passes a warning to the call's listener.
func (c *Call) Warn(message string) {
	if c.listener.Warn != nil {
		c.listener.Warn(message)
	}
}

func (c *Call) warnf(format string, args ...any) { c.Warn(fmt.Sprintf(format, args...)) }

func (c *Call) startBar(task string) Bar {
	if c.listener.Progress == nil {
		return noBar{}
	}
	return c.listener.Progress(task)
}
