package session

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lore/internal/store"
	"lore/internal/transcript"
)

// One record of a transcript can hold a reply and several calls, which then share its id. A key tells
// them apart: it is the id, a tilde and the message's seq in its source, as in 7f3107d3~42. Where the seq is
// not at hand, "call" stands for the record's first call. A key that no longer fits, as after the transcript was
// rewritten, means the same as its id.

const firstCall = "call"

// Key names the message with an id and a seq.
func Key(id string, seq int64) string { return id + "~" + strconv.FormatInt(seq, 10) }

// Key names the entry's message within its session.
func (e Entry) Key() string { return Key(e.uid, e.Seq) }

// CallKey names the first call that has an id.
func CallKey(id string) string { return id + "~" + firstCall }

// KeyOf returns the key that a message, by its row id, has in the session with an id.
func KeyOf(tx *store.Tx, row int64, session string) (string, error) {
	var id string
	seq, _, err := store.First(tx, `SELECT packed_uid, coalesce((SELECT seq FROM message_copy CROSS JOIN source ON source.id = source_id
			WHERE message_id = ?1 AND session_id IN (SELECT id FROM session WHERE key = ?2) AND NOT is_subagent), seq)
		FROM message WHERE id = ?1`, func(seq *int64) []any { return []any{(*store.PackedUID)(&id), seq} }, row, session)
	return Key(id, seq), err
}

// cutKey gives "" as which message a plain id means.
func cutKey(key string) (id, which string) {
	at := strings.LastIndexByte(key, '~')
	which = key[at+1:]
	if _, err := strconv.ParseInt(which, 10, 64); at < 1 || err != nil && which != firstCall {
		return key, ""
	}
	return key[:at], which
}

// findMessage takes a key, an id or the start of one. The id of a tool's result means its call.
func (c *Conversation) findMessage(tx *store.Tx, key string) (Entry, error) {
	prefix, which := cutKey(key)
	for _, condition := range []string{"?2 IN (m.uid, m.result_uid)", "?2 IN (substr(m.uid, 1, length(?2)), substr(m.result_uid, 1, length(?2)))"} {
		found, err := entries(tx, "whole_message", "s.session_id = ?1 AND "+condition, c.Session.Row, prefix)
		if err != nil {
			return Entry{}, err
		}
		if len(found) == 0 {
			continue
		}
		var rows []int64
		for _, e := range found {
			rows = append(rows, e.Row)
		}
		ids, err := store.Value[int](tx, `SELECT count(DISTINCT iif(substr(uid, 1, length(?2)) = ?2, uid, result_uid))
			FROM whole_message WHERE id IN (SELECT value FROM json_each(?1))`, store.List(rows), prefix)
		if err == nil && ids > 1 {
			err = fmt.Errorf("%d messages have an id that starts with %q; give more of it", ids, prefix)
		}
		return pick(found, which), err
	}
	return Entry{}, fmt.Errorf("session %s has no message whose id starts with %q", c.Session.ShortID, prefix)
}

// pick chooses among the messages that have one id. Unless the key says which, it is the first that is no aside.
func pick(found []Entry, which string) Entry {
	// A replayed copy in a subagent's file is not where the message was said.
	slices.SortStableFunc(found, func(a, b Entry) int { return cmp.Compare(len(a.Thread), len(b.Thread)) })
	at := slices.IndexFunc(found, func(e Entry) bool {
		return which == strconv.FormatInt(e.Seq, 10) || which == firstCall && e.Type == transcript.Tool
	})
	if at < 0 {
		at = slices.IndexFunc(found, func(e Entry) bool { return !IsAside(e.Type) })
	}
	return found[max(0, at)]
}
