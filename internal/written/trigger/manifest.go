package trigger

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"lore/internal/system/textfile"
)

const (
	goFile     = "go.mod"
	npmFile    = "package.json"
	cargoFile  = "Cargo.toml"
	pythonFile = "pyproject.toml"
)

func manifestNames() []string { return []string{goFile, npmFile, cargoFile, pythonFile} }

func readerOf(name string) func(text string) ([]declaration, error) {
	return map[string]func(string) ([]declaration, error){goFile: readGo, npmFile: readNPM, cargoFile: readCargo, pythonFile: readPython}[name]
}

type manifest struct {
	declarations []declaration
	err          error
}

// A declaration is a dependency as a manifest has it.
type declaration struct {
	file, name, spec string
	isInherited      bool // its version is the Cargo workspace's
}

// goesBy compares names as their registry does.
func (d declaration) goesBy(name string) bool {
	fold := func(name string) string {
		return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '-' || r == '_' || r == '.' }), "-")
	}
	switch path.Base(d.file) {
	case goFile: // a new major version has a new path
		prefix, _, _ := module.SplitPathVersion(d.name)
		return strings.EqualFold(name, d.name) || strings.EqualFold(name, prefix)
	case npmFile:
		return strings.EqualFold(name, d.name)
	}
	return fold(name) == fold(d.name)
}

// manifest reads a file once. One that is missing is empty.
func (c *Checkout) manifest(file string) manifest {
	m, isRead := c.manifests[file]
	if !isRead {
		if m.declarations, m.err = c.readManifest(file); errors.Is(m.err, os.ErrNotExist) {
			m.err = nil
		}
		c.manifests[file] = m
	}
	return m
}

func (c *Checkout) readManifest(file string) ([]declaration, error) {
	data, err := c.read(file)
	if err != nil {
		return nil, err
	}
	text, err := textfile.ReadFrom(bytes.NewReader(data), file)
	if err != nil {
		return nil, err
	}
	declarations, err := readerOf(path.Base(file))(text)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", file, err)
	}
	for i := range declarations {
		declarations[i].file = file
	}
	slices.SortFunc(declarations, func(a, b declaration) int { return strings.Compare(a.spec, b.spec) }) // some come from maps
	return declarations, nil
}

func readGo(text string) (all []declaration, err error) {
	f, err := modfile.Parse(goFile, []byte(text), nil)
	if err != nil { // a newer Go may have more directives
		if f, err = modfile.ParseLax(goFile, []byte(text), nil); err != nil {
			return nil, err
		}
	}
	if f.Go != nil {
		all = append(all, declaration{name: "go", spec: f.Go.Version})
	}
	for _, required := range f.Require {
		d := declaration{name: required.Mod.Path, spec: required.Mod.Version}
		for _, r := range f.Replace {
			if r.Old.Path != d.name || r.Old.Version != "" && r.Old.Version != required.Mod.Version {
				continue
			}
			d.spec = r.New.Version
			if r.New.Path != d.name { // a fork's numbers are its own
				d.spec = "(replaced by " + r.New.Path + ")"
			}
		}
		all = append(all, d)
	}
	return all, nil
}

func readNPM(text string) (all []declaration, err error) {
	var m struct{ Dependencies, DevDependencies, OptionalDependencies, PeerDependencies map[string]string }
	if err := textfile.DecodeJSON(text, &m); err != nil {
		return nil, err
	}
	specs := map[string]string{}
	// A peer's range is what others may use, so it counts only if nothing is installed.
	for _, list := range []map[string]string{m.PeerDependencies, m.DevDependencies, m.Dependencies, m.OptionalDependencies} {
		maps.Copy(specs, list)
	}
	for name, spec := range specs {
		all = append(all, declaration{name: name, spec: strings.TrimPrefix(spec, "workspace:")})
	}
	return all, nil
}

// A table has dependencies as Cargo and Poetry write them: a range, a table with one, or a list of those.
type table map[string]toml.Primitive

func (t table) declarations(meta *toml.MetaData) (all []declaration) {
	type detailed struct {
		Version, Package string
		Workspace        bool
	}
	for name, value := range t {
		forms := make([]detailed, 1)
		if meta.PrimitiveDecode(value, &forms[0].Version) != nil && meta.PrimitiveDecode(value, &forms[0]) != nil {
			_ = meta.PrimitiveDecode(value, &forms) // any other form has no version, which a test reports
		}
		for _, form := range forms {
			all = append(all, declaration{name: cmp.Or(form.Package, name), spec: form.Version, isInherited: form.Workspace})
		}
	}
	return all
}

type tables struct {
	Dependencies table
	Development  table `toml:"dev-dependencies"`
	Build        table `toml:"build-dependencies"`
}

func declaredIn(meta *toml.MetaData, groups map[string]tables, more ...tables) (all []declaration) {
	for _, t := range slices.AppendSeq(more, maps.Values(groups)) {
		all = slices.Concat(all, t.Dependencies.declarations(meta), t.Development.declarations(meta), t.Build.declarations(meta))
	}
	return all
}

func readCargo(text string) ([]declaration, error) {
	var m struct {
		tables
		Workspace tables
		Target    map[string]tables
	}
	meta, err := toml.Decode(text, &m)
	return declaredIn(&meta, m.Target, m.tables, m.Workspace), err
}

func readPython(text string) ([]declaration, error) {
	type requirements []toml.Primitive
	var m struct {
		Project struct {
			Dependencies requirements
			Optional     map[string]requirements `toml:"optional-dependencies"`
		}
		Groups map[string]requirements `toml:"dependency-groups"`
		Tool   struct {
			Poetry struct {
				tables
				Group map[string]tables
			}
			UV struct {
				Development requirements `toml:"dev-dependencies"`
			}
		}
	}
	meta, err := toml.Decode(text, &m)
	all := declaredIn(&meta, m.Tool.Poetry.Group, m.Tool.Poetry.tables)
	lists := slices.Concat(slices.Collect(maps.Values(m.Project.Optional)), slices.Collect(maps.Values(m.Groups)))
	for _, item := range slices.Concat(append(lists, m.Project.Dependencies, m.Tool.UV.Development)...) {
		var line string
		if meta.PrimitiveDecode(item, &line) == nil { // else it includes another group
			all = append(all, requirement(line))
		}
	}
	return all, err
}

// requirement reads a line of PEP 508, such as "httpx[http2] >=0.27; python_version < '3.13'".
func requirement(line string) declaration {
	line, _, _ = strings.Cut(line, ";")
	name, spec := cutRun(strings.TrimSpace(line), letters+strings.ToUpper(letters)+digits+"-_.")
	if _, afterExtras, found := strings.Cut(spec, "]"); found {
		spec = afterExtras
	}
	return declaration{name: name, spec: strings.TrimSpace(spec)}
}
