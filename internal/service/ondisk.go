package service

import (
	"context"

	"lore/internal/answer/search"
	"lore/internal/answer/session"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/upkeep/status"
)

// LocalLore's users delete a transcript to be rid of it. Its tools therefore ask about only the
// sessions that are still on disk.

// A MessageHit is a hit with the whole of its message.
type MessageHit struct {
	search.Hit
	Message session.Message
}

// FoundOnDisk is what [Call.SearchOnDisk] found.
type FoundOnDisk struct {
	Hits            []MessageHit
	UnreadableFiles int
	ScannedAt       scope.Instant
}

// SearchOnDisk searches the messages of the sessions whose transcripts are still there.
func (c *Call) SearchOnDisk(ctx context.Context, filter Filter, req search.Request) (found FoundOnDisk, err error) {
	req.Kind, req.ByMessage = search.KindMessage, true
	if err := req.Check(); err != nil {
		return found, UsageError{err}
	}
	err = c.Read(ctx, filter, func(s *Snapshot) error {
		onDisk, err := session.OnDisk(s.Tx)
		if err != nil {
			return err
		}
		results, err := s.search(s.In.Only(onDisk), SearchRequest{Request: req})
		if err != nil {
			return err
		}
		for _, hit := range results.Hits {
			message, err := session.LoadMessage(s.Tx, hit.Row)
			if err != nil {
				return err
			}
			found.Hits = append(found.Hits, MessageHit{hit, message})
		}
		found.UnreadableFiles, err = status.Unreadable(s.Tx)
		if err != nil {
			return err
		}
		found.ScannedAt, err = status.ScannedAt(s.Tx)
		return err
	})
	return found, err
}

// HeldOnDisk is the store's status with its problems, and the messages that are still on disk.
type HeldOnDisk struct {
	status.Status
	MessagesOnDisk int
}

// StatusOnDisk counts what is stored, and how much of it is still on disk.
func (c *Call) StatusOnDisk(ctx context.Context) (HeldOnDisk, error) {
	return find(ctx, c, func(tx *store.Tx) (held HeldOnDisk, err error) {
		held.Status, err = c.readStatus(tx, true)
		if err != nil {
			return held, err
		}
		held.MessagesOnDisk, err = status.MessagesOnDisk(tx)
		return held, err
	})
}
