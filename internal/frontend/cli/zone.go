package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // --tz and TZ must work where the system has no zone files

	"lore/internal/system/zone"
)

// honourTZ corrects the local zone where Go took TZ for UTC. It does so for a rule such as JST-9,
// and on a system without zone files, since a library that asks the time as it starts fixes the
// zone before the built-in zone data is there.
func honourTZ() {
	name := strings.TrimPrefix(os.Getenv("TZ"), ":")
	if name == "" || strings.EqualFold(name, "UTC") || time.Local.String() != "UTC" {
		return
	}
	local, err := zone.FromTZ(name)
	if err == nil {
		time.Local = local
		return
	}
	isUnattended := len(os.Args) > 1 && slices.Contains([]string{"hook", "statusline"}, os.Args[1])
	if !isUnattended {
		fmt.Fprintf(os.Stderr, "lore: %v, so times are in UTC; set it to a name such as Asia/Tokyo\n", err)
	}
}
