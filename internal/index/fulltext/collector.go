package fulltext

import "runtime/debug"

// An eagerCollector has garbage collected sooner while a huge text is indexed. Its terms may take
// 200 MB, and Go would otherwise let the heap grow to twice what is in use.
type eagerCollector struct {
	isOn         bool
	usualPercent int
}

func (c *eagerCollector) beginIfHuge(text string) {
	const huge, percent = 16 << 20, 10
	if len(text) > huge && !c.isOn {
		c.usualPercent = debug.SetGCPercent(percent)
		c.isOn = true
	}
}

func (c *eagerCollector) end() {
	if c.isOn {
		debug.SetGCPercent(c.usualPercent)
		c.isOn = false
		debug.FreeOSMemory() // storing the text needs the room that its terms took
	}
}
