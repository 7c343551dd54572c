package service

import (
	"context"
	"errors"

	"lore/internal/answer/session"
	"lore/internal/store"
)

// Follow calls changed with the [session.Version] of a session, or for "" of everything, whenever that is
// not the one last seen. It does no work in between, and returns when ctx or the keeper ends.
func (c *Call) Follow(ctx context.Context, id, seen string, changed func(version string) error) error {
	if c.service.shared == nil {
		return errors.New("only a server can follow the history")
	}
	if err := c.open(); err != nil {
		return err
	}
	news, stop := c.service.shared.keeper.Listen(c.store.Path)
	defer stop()
	for {
		version, err := readValue(c.store, func(tx *store.Tx) (string, error) { return session.Version(tx, id) })
		if err != nil {
			return err
		}
		if version != seen {
			seen = version
			if err := changed(version); err != nil {
				return err
			}
		}
		select {
		case _, isOpen := <-news:
			if !isOpen {
				return nil
			}
		case <-ctx.Done():
			return nil
		}
	}
}
