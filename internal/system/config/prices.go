package config

import (
	"errors"
	"os"
	"path/filepath"

	"lore/internal/system/price"
	"lore/internal/system/textfile"
)

// PricesFile returns the path of the table that lore prices update saves, which need not exist.
func (c *Config) PricesFile() string { return filepath.Join(c.StateDir, "updated-prices.json") }

// loadUpdatedPrices only warns of a bad file, since lore works without it.
func (c *Config) loadUpdatedPrices() {
	data, err := textfile.ReadBytes(c.PricesFile(), price.MaxSheetMebibytes)
	if errors.Is(err, os.ErrNotExist) {
		return
	}
	if err != nil {
		c.warn("the updated prices are not used: %v", err)
		return
	}
	c.Prices.Updated, err = price.ParseSheet(string(data))
	if err != nil {
		c.warn("%s %v, and is not used; lore prices update replaces it, and prices of your own go in config.json", c.PricesFile(), err)
	}
}
