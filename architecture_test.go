package lore_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

func TestTheArchitectureNamesEveryPackageInItsLayer(t *testing.T) {
	page, err := os.ReadFile("docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(page), "\n## Layers\n")
	section, _, _ = strings.Cut(section, "\n## ")
	names := regexp.MustCompile("`([a-z]+)`")
	mentioned, listed := map[string]bool{}, map[string]bool{}
	var layer string
	for line := range strings.Lines(section) {
		cells := strings.Split(line, "|")
		if len(cells) < 4 {
			continue
		}
		if name := names.FindStringSubmatch(cells[1]); name != nil {
			layer = name[1]
		}
		for _, name := range names.FindAllStringSubmatch(line, -1) {
			mentioned[layer+" "+name[1]] = true
		}
		for _, name := range names.FindAllStringSubmatch(cells[2], -1) {
			listed[layer+" "+name[1]] = true
		}
	}
	err = fs.WalkDir(os.DirFS("internal"), ".", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(file, ".go") {
			return err
		}
		layer, _, _ := strings.Cut(file, "/")
		name := layer + " " + path.Base(path.Dir(file))
		if !mentioned[name] {
			t.Errorf("the table lacks %s", path.Dir(file))
			mentioned[name] = true
		}
		delete(listed, name)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for name := range listed {
		t.Errorf("the table has %s, and there is no such package", name)
	}
}
