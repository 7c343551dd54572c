// Package lore owns the binary's copy of the Claude Code plugin. It is at the top of the
// repository because a package embeds only what lies below it, and plugin/ is installed whole.
package lore

import (
	"embed"
	"io/fs"
)

//go:embed .claude-plugin/marketplace.json all:plugin
var marketplace embed.FS

// Marketplace returns the marketplace's manifest, and the plugin under plugin/.
func Marketplace() fs.FS { return marketplace }
