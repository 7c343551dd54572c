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
// them apart: it is the id, a tilde and the type, with a number from the second of that type on, as in
// 7f3107d3~reply and 7f3107d3~tool2.

func keyOf(id string, t transcript.Type, twins int) string {
	key := id + "~" + t.String()
	if twins > 0 {
		key += strconv.Itoa(twins + 1)
	}
	return key
}

// Key names the entry's message within its session.
func (e Entry) Key() string { return keyOf(e.uid, e.Type, e.twins) }

// CallKey is the key of the first call that has an id. Where none has, it means the same as the id.
func CallKey(id string) string { return keyOf(id, transcript.Tool, 0) }

// KeyOf returns the key of a message by its row id.
func KeyOf(tx *store.Tx, row int64) (string, error) {
	var id, typeName string
	twins, _, err := store.First(tx, `SELECT packed_uid, type, (SELECT count(*) FROM message twin INDEXED BY message_by_identity
			WHERE twin.uid_hash = m.uid_hash AND twin.source_id = m.source_id AND twin.type = m.type AND twin.thread = m.thread AND twin.seq < m.seq)
		FROM message m WHERE id = ?`, func(twins *int) []any { return []any{(*store.PackedUID)(&id), &typeName, twins} }, row)
	return keyOf(id, transcript.TypeNamed(typeName), twins), err
}

// parseKey gives a type of 0 for a plain id.
func parseKey(key string) (id string, t transcript.Type, twins int) {
	at := strings.LastIndexByte(key, '~')
	if at < 1 {
		return key, 0, 0
	}
	name := strings.TrimRight(key[at+1:], "0123456789")
	if t = transcript.TypeNamed(name); t == 0 {
		return key, 0, 0
	}
	number, _ := strconv.Atoi(key[at+1+len(name):]) // the first has none
	return key[:at], t, max(0, number-1)
}

// findMessage takes a key, an id or the start of one. The id of a tool's result means its call.
func (c *Conversation) findMessage(tx *store.Tx, key string) (Entry, error) {
	prefix, wanted, twins := parseKey(key)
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
		return pick(found, wanted, twins), err
	}
	return Entry{}, fmt.Errorf("session %s has no message whose id starts with %q", c.Session.ShortID, prefix)
}

// pick chooses among the messages that have one id. Unless the key says which, it is the first that is no aside.
func pick(found []Entry, wanted transcript.Type, twins int) Entry {
	// A replayed copy in a subagent's file is not where the message was said.
	slices.SortStableFunc(found, func(a, b Entry) int { return cmp.Compare(len(a.Thread), len(b.Thread)) })
	found = withoutRepeats(found)
	at := slices.IndexFunc(found, func(e Entry) bool { return e.Type == wanted && e.twins == twins })
	if at < 0 {
		at = slices.IndexFunc(found, func(e Entry) bool { return !IsAside(e.Type) })
	}
	return found[max(0, at)]
}
