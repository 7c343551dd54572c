package safefile

import (
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// lockFolder does not go by TEMP, since an agent may start lore without it, and all must take one lock.
func lockFolder() string {
	local, err := windows.KnownFolderPath(windows.FOLDERID_LocalAppData, 0)
	if err != nil {
		return os.TempDir()
	}
	return filepath.Join(local, "Temp")
}
