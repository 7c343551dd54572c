package store

import (
	"testing"

	"github.com/ncruces/go-sqlite3/vfs"
)

// A watchedDisk records how SQLite asks for each file to be synced. On macOS, the driver
// flushes the drive's cache only for SYNC_FULL.
type watchedDisk struct {
	vfs.VFSFilename
	syncs []vfs.SyncFlag
}

type watchedFile struct {
	vfs.File
	disk *watchedDisk
}

func (d *watchedDisk) OpenFilename(name *vfs.Filename, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	file, flags, err := d.VFSFilename.OpenFilename(name, flags)
	return watchedFile{file, d}, flags, err
}

func (f watchedFile) Sync(flags vfs.SyncFlag) error {
	f.disk.syncs = append(f.disk.syncs, flags)
	return f.File.Sync(flags)
}

func (f watchedFile) SharedMemory() vfs.SharedMemory {
	return f.File.(vfs.FileSharedMemory).SharedMemory()
}

func TestEverySyncReachesTheDrive(t *testing.T) {
	disk := &watchedDisk{VFSFilename: vfs.Find("os").(vfs.VFSFilename)}
	vfs.Register("watched", disk)
	defer vfs.Unregister("watched")
	s, err := Open(t.TempDir())
	must(t, err)
	must(t, s.Close())
	s.writers.options += "&vfs=watched"
	must(t, s.Write(func(tx *Tx) error { return tx.Exec("CREATE TABLE scratch (n)") }))
	must(t, s.Close()) // which copies the log into the file
	if len(disk.syncs) == 0 {
		t.Fatal("nothing was synced")
	}
	for _, flags := range disk.syncs {
		if flags&vfs.SYNC_FULL != vfs.SYNC_FULL {
			t.Errorf("a sync had the flags %#x", flags)
		}
	}
}
