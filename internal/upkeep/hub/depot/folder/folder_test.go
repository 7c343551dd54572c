package folder_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lore/internal/upkeep/hub/depot"
	"lore/internal/upkeep/hub/depot/folder"
	"lore/internal/upkeep/hub/hubtest"
)

func TestConformance(t *testing.T) {
	root := filepath.Join(t.TempDir(), "hub")
	hubtest.Conform(t, func(me depot.Machine) (depot.Depot, error) { return folder.Open(root, me), nil })
}

func TestMachinesConverge(t *testing.T) {
	seeds := uint64(6)
	if many := os.Getenv("LORE_HUB_SEEDS"); many != "" {
		_, _ = fmt.Sscan(many, &seeds)
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			site := &syncedFolders{T: t, root: filepath.Join(t.TempDir(), "mounted"), owners: map[string]string{}}
			site.check(os.Mkdir(site.root, 0o700))
			hubtest.Converge(t, site, seed, 150)
		})
	}
}

// syncedFolders gives each machine a copy of the hub, and keeps them alike as badly as a sync tool might.
type syncedFolders struct {
	*testing.T
	root   string
	copies []string
	owners map[string]string // the folder that each copy's machine writes
	isAway bool
}

func (s *syncedFolders) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *syncedFolders) PlaceFor(_, machine string) string {
	s.copies = append(s.copies, filepath.Join(s.root, machine))
	return s.copies[len(s.copies)-1]
}

func (s *syncedFolders) SetAway(isAway bool) {
	if isAway && !s.isAway {
		s.check(os.Rename(s.root, s.root+"-away"))
	} else if s.isAway && !isAway {
		s.check(os.Rename(s.root+"-away", s.root))
	}
	s.isAway = isAway
}

func (s *syncedFolders) Carry(random *rand.Rand) {
	for _, from := range s.copies {
		if s.owners[from] == "" { // before any carrying, it has only its own
			files, err := os.ReadDir(from)
			s.check(err)
			s.owners[from] = files[0].Name()
		}
	}
	for _, from := range s.copies {
		for _, to := range s.copies {
			if from != to {
				s.mirror(filepath.Join(from, s.owners[from]), filepath.Join(to, s.owners[from]), random)
			}
		}
	}
}

func filesIn(dir string) (names []string) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error { // it may not be there yet
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return nil
	})
	return names
}

func (s *syncedFolders) mirror(from, to string, random *rand.Rand) {
	oneIn := func(n int) bool { return random != nil && random.IntN(n) == 0 }
	for _, name := range filesIn(to) {
		if _, err := os.Stat(filepath.Join(from, name)); err != nil && !strings.Contains(name, "conflict") && !oneIn(2) {
			s.check(os.Remove(filepath.Join(to, name)))
		}
	}
	for _, name := range filesIn(from) {
		data, err := os.ReadFile(filepath.Join(from, name))
		s.check(err)
		target := filepath.Join(to, name)
		if had, err := os.ReadFile(target); err == nil && len(had) == len(data) || oneIn(3) {
			continue
		}
		if oneIn(4) {
			data = data[:random.IntN(len(data)+1)]
		}
		s.check(os.MkdirAll(filepath.Dir(target), 0o700))
		s.check(os.WriteFile(target, data, 0o600))
		if oneIn(4) {
			s.check(os.WriteFile(strings.TrimSuffix(target, ".lore")+" (conflicted copy).lore", data, 0o600))
		}
	}
}
