package render

import (
	"fmt"
	"strings"

	"lore/internal/frontend/terminal"
	"lore/internal/index/ingest"
	"lore/internal/service"
)

// Warning writes a message in lore's own voice, with "lore: " before each of its lines.
func Warning(out *terminal.Output, message string) {
	for line := range strings.Lines(message) {
		out.Line(terminal.S(terminal.Warning, "lore: "), plain(strings.TrimSuffix(line, "\n")))
	}
}

// Listener returns a listener that puts all that a call has to say, but for progress, as warnings.
func Listener(warn func(message string)) service.Listener {
	return service.Listener{
		Warn: warn,
		MovedIn: func(path string, imported ingest.Imported) {
			warn(fmt.Sprintf("moved in from %s, which is kept as it was: %s", path, DescribeImport(imported)))
		},
	}
}
