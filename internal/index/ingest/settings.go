package ingest

import (
	"fmt"

	"github.com/cespare/xxhash/v2"

	"lore/internal/system/price"
)

const settingsFact = "settings"

const ignoreFact = "ignore_hash"

// settingsHash covers all that the user has set which decides what the store holds.
func (ix *Indexer) settingsHash() int64 {
	c := ix.Config
	return int64(xxhash.Sum64(fmt.Appendln(nil, c.Ignore, c.KeepDeleted, price.Fingerprint(c.Prices), c.Machine(), c.Person())))
}

// applySettings brings the store in line with changed settings.
func (w *writer) applySettings(hash int64, rebuild bool) error {
	stored, err := w.tx.Fact(settingsFact)
	if err != nil || stored == hash && !rebuild {
		return err
	}
	storedIgnore, err := w.tx.Fact(ignoreFact)
	if err != nil {
		return err
	}
	ignore := int64(xxhash.Sum64(fmt.Append(nil, w.config.Ignore)))
	if storedIgnore != ignore || rebuild {
		if err := w.followIgnoreList(); err != nil {
			return err
		}
	}
	if err := w.remirrorPrices(); err != nil {
		return err
	}
	if err := w.nameOwnContributor(); err != nil {
		return err
	}
	if err := w.tx.Exec("UPDATE folder SET digest = 0"); err != nil {
		return err
	}
	if err := w.tx.SetFact(ignoreFact, ignore); err != nil {
		return err
	}
	return w.tx.SetFact(settingsFact, hash)
}

// followIgnoreList lets in what a pattern that was taken out had kept out.
func (w *writer) followIgnoreList() error {
	if err := w.dropStaleIgnoreMatches(); err != nil {
		return err
	}
	return w.lookAgainAtSkipped()
}
