package fulltext

import "lore/internal/store"

// Check decodes the whole index, and compares it with its own statistics.
func (r *Reader) Check() error {
	var live int64
	for id := uint32(1); int64(id) <= r.LastID; id++ {
		isLive, err := r.Load(id)
		if err != nil {
			return err
		}
		if isLive {
			live++
		}
	}
	if _, err := r.appendLive(nil, nil); err != nil { // which reads the deleted ones
		return err
	}
	var postings []Posting
	blocks := 0
	err := r.docs.tx.Each("SELECT data FROM text_terms", func(row store.Row) (err error) {
		block := blockReader{rest: row.Bytes(0)} // it stays valid, since nothing else is read meanwhile
		blocks++
		for block.next() {
			if postings, err = r.appendLive(postings[:0], block.postings); err != nil {
				return err
			}
		}
		return block.err
	})
	if err != nil {
		return err
	}
	if live != r.Docs || blocks == 0 && r.Bytes > longEnoughForAWord {
		return ErrDamaged
	}
	return nil
}

// longEnoughForAWord allows for an index of nothing but a few symbols.
const longEnoughForAWord = 64
