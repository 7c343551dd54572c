package ingest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/cespare/xxhash/v2"

	"lore/internal/transcript"
)

// A folder is one directory under an agent's roots, as just listed.
type folder struct {
	agent   transcript.Agent
	path    string
	project string // the name of its ancestor just below the root
	depth   int
	flat    bool

	skipIfStamp int64 // if the folder itself still has this stamp, it is not listed

	listing
	unfinished int // jobs
}

type listing struct {
	skipped, missing bool
	problem          string
	files            []transcript.File
	modified         []int64 // of each file
	subfolders       []string
	links            []string // symbolic links to folders
	stamp, digest    int64
	changedAt        int64
}

// A fileStat is what tells that a file has changed. The inode's change time does so
// even when size and modification time were kept.
type fileStat struct {
	size, modified, changed int64 // bytes and Unix nanoseconds
	isDir                   bool
}

// stamp differs whenever the file may have changed. Until the file system's clock has
// ticked, a second change would look like the first, so the stamp of a file that has
// only just changed is one that will not be seen again.
func (s fileStat) stamp(now time.Time) uint64 {
	tick := 20 * time.Millisecond
	if s.changed%int64(10*time.Millisecond) == 0 {
		tick = 2 * time.Second // FAT's, the coarsest
	}
	if now.Sub(time.Unix(0, s.changed)).Abs() < tick {
		return mix(uint64(now.UnixNano()))
	}
	return s.hash()
}

func (s fileStat) hash() uint64 {
	return mix(mix(mix(uint64(s.size))+uint64(s.modified)) + uint64(s.changed))
}

// mix is the finaliser of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func (f *folder) key() folderKey { return folderKey{f.agent.Name(), f.path} }

func (f *folder) child(name string) *folder {
	child := &folder{agent: f.agent, path: filepath.Join(f.path, name), project: f.project, depth: f.depth + 1}
	if f.depth == 0 {
		child.project = name
	}
	return child
}

func (f *folder) list() {
	f.listing = listing{digest: 1}
	if f.skipIfStamp != 0 {
		self, err := statAt(nil, f.path)
		f.skipped = err == nil && int64(self.stamp(time.Now())) == f.skipIfStamp
		if f.skipped {
			return
		}
	}
	switch err := f.readEntries(); {
	case isMissing(err):
		f.missing = true
	case err != nil:
		f.problem = reason(err)
	}
}

func (f *folder) readEntries() error {
	now := time.Now()
	dir, err := openDir(f.path)
	if err != nil {
		return err
	}
	defer dir.Close()
	self, err := statAt(dir, ".")
	if err != nil {
		return err
	}
	entries, err := dir.ReadDir(-1)
	if err != nil {
		return err
	}
	f.stamp, f.changedAt = int64(self.stamp(now)), self.modified
	f.files = make([]transcript.File, 0, len(entries))
	for _, entry := range entries {
		f.readEntry(dir, entry, now)
	}
	return nil
}

func (f *folder) readEntry(dir *os.File, entry fs.DirEntry, now time.Time) {
	name, isDir := entry.Name(), entry.IsDir()
	if entry.Type()&fs.ModeSymlink != 0 {
		if target, err := statAt(dir, name); err == nil && target.isDir {
			if f.agent.Wants(name, true, f.depth+1) {
				f.links = append(f.links, name)
			}
			return
		}
	}
	if !f.agent.Wants(name, isDir, f.depth+1) {
		return
	}
	if isDir {
		f.subfolders = append(f.subfolders, name)
		return
	}
	stat, err := statAt(dir, name)
	if err != nil {
		// Reading it will fail too, and record why.
		if !isMissing(err) {
			f.add(transcript.File{Name: name, Stamp: unreadableStamp}, 0)
		}
		return
	}
	f.add(transcript.File{Name: name, Size: stat.size, Stamp: stat.stamp(now)}, stat.modified)
}

// unreadableStamp is that of a file which cannot even be looked at.
const unreadableStamp = 1

func (f *folder) add(file transcript.File, modified int64) {
	f.files, f.modified = append(f.files, file), append(f.modified, modified)
	f.digest += int64(mix(xxhash.Sum64String(file.Name) + file.Stamp))
	f.changedAt = max(f.changedAt, modified)
}

// sources gives the folder a problem if its agent cannot tell them.
func (f *folder) sources() []transcript.Source {
	if f.problem != "" || len(f.files) == 0 {
		return nil
	}
	sources, err := f.agent.Sources(f.path, f.files)
	if err != nil {
		f.problem = reason(err)
	}
	return sources
}

// reason is an error's cause without the path, which is shown beside it anyway.
func reason(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return err.Error()
}
