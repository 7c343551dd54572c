package present

import (
	"lore/internal/answer/cost"
	"lore/internal/frontend/terminal"
)

// Unpriced describes the usage of a model that has no price.
func Unpriced(m cost.Unpriced) string {
	text := m.Model
	if m.FastModeOnly {
		text += " in fast mode"
	}
	text += ", " + terminal.Count(m.Responses, "response") + " with " + terminal.Compact(m.All()) + " tokens"
	if m.ClientUSD != nil {
		text += "; the client's own figure is " + terminal.USD(*m.ClientUSD)
	}
	return text + "."
}

// HowToPrice follows a list of unpriced models.
func HowToPrice(configFile string) string {
	return `The costs leave that out. Run lore prices update, or add it to "prices" in ` + configFile + "."
}
