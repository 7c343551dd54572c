package ingest

import "hash/maphash"

// Agents read the same files, run the same commands and get the same receipts. A message whose text
// this run has stored already only names the message that has it. The schema sees to it that the text
// stays when that one goes.

// shortestShared is in bytes. Naming another message takes about a third of that.
const shortestShared = 48

// recentTexts remember which message has a text in one column. A newer text may push an older out, which
// is then merely stored again.
type recentTexts struct {
	seed    maphash.Seed // random, so that no text can be made to pass for another
	entries *[1 << 17]recentText
	gone    set[int64] // messages
}

type recentText struct {
	hash    uint64
	message int64
}

func newRecentTexts() recentTexts {
	return recentTexts{seed: maphash.MakeSeed(), gone: set[int64]{}}
}

// A storedText is a text as its row has it: itself, or the id of the message that has it.
type storedText struct {
	own string
	in  int64

	hash uint64 // 0 if it is too short to share
}

func (r *recentTexts) find(text string) storedText {
	if len(text) < shortestShared {
		return storedText{own: text}
	}
	hash := maphash.String(r.seed, text)
	if entry := r.entry(hash); entry.hash == hash && !r.gone.has(entry.message) {
		return storedText{in: entry.message}
	}
	return storedText{own: text, hash: hash}
}

// noteStored follows the storing of a message with that text.
func (w *writer) noteStored(recent *recentTexts, text storedText, message int64) error {
	if text.in != 0 {
		return w.tx.Exec("INSERT OR IGNORE INTO message_loan (lender, borrower) VALUES (?, ?)", text.in, message)
	}
	if text.hash != 0 {
		*recent.entry(text.hash) = recentText{text.hash, message}
	}
	return nil
}

func (r *recentTexts) entry(hash uint64) *recentText {
	if r.entries == nil {
		r.entries = new([1 << 17]recentText)
	}
	return &r.entries[hash%uint64(len(r.entries))]
}

// unindexMessage follows the deleting or renumbering of a message.
func (w *writer) unindexMessage(id int64) error {
	w.texts.gone.add(id)
	w.outputs.gone.add(id)
	return w.text.Delete(id)
}
