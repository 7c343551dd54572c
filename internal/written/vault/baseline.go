package vault

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"lore/internal/written/page"
	"lore/internal/written/trigger"
)

// addConditions checks a draft's conditions, and gives its page those and their baseline. A note
// with none gets none of their keys, and so is as the vault plugin wrote it.
func (v *Vault) addConditions(p *page.Page, d *Draft, s Session) error {
	filesKey, versions := changedKey, page.SplitList(d.Fields[versionKey])
	if d.Kind.Name == "subsystem" {
		filesKey, versions = keyFilesKey, nil
	} else if !d.Kind.waits {
		return nil
	}
	files, date := page.SplitList(d.Fields[filesKey]), ""
	if d.Kind.waits {
		date = d.Fields[afterKey]
	}
	if len(files)+len(versions) == 0 && date == "" {
		return nil
	}
	name := cmp.Or(d.Fields["project"], v.project(s))
	p.Set("project", name)
	if date != "" {
		p.Set(afterKey, date)
	}
	if len(files)+len(versions) == 0 {
		return nil
	}
	w := v.watch(s, commandGitTimeout)
	isHere := w.isHere(name)
	if err := w.setFiles(p, filesKey, files, isHere); err != nil {
		return err
	}
	if err := w.setVersions(p, versions, isHere); err != nil {
		return err
	}
	if !isHere {
		v.warnf("this is not %s, so the note has no baseline; run lore touch on it there", name)
		return nil
	}
	return w.setBaseline(p, filesKey)
}

func (w *watch) setFiles(p *page.Page, key string, files []string, isHere bool) error {
	locate := trigger.CleanPath
	if isHere {
		locate = w.checkout.Locate
	}
	for i, typed := range files {
		if file, err := locate(typed); err == nil {
			files[i] = file
		} else if key != keyFilesKey {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	if files != nil {
		p.SetList(key, files)
	}
	return nil
}

func (w *watch) setVersions(p *page.Page, conditions []string, isHere bool) error {
	for i, typed := range conditions {
		wanted, err := trigger.ParseWanted(typed)
		if err != nil {
			return fmt.Errorf("%s: %w", versionKey, err)
		}
		if isHere {
			wanted = w.checkout.Nearest(wanted)
			w.warnOf(wanted)
		}
		conditions[i] = wanted.String()
	}
	if conditions != nil {
		p.SetList(versionKey, conditions)
	}
	return nil
}

// warnOf refuses nothing, since the dependency may be added later.
func (w *watch) warnOf(wanted trigger.Wanted) {
	if evidence, err := w.checkout.Reached(wanted); err != nil {
		w.warnf("%s cannot be tested yet: %v", wanted, err)
	} else if evidence != "" {
		w.warnf("the note is due already: %s", evidence)
	}
}

// setBaseline records how a note's files stand. A condition must name a file that can be read,
// while a profile's key files are first of all for people.
func (w *watch) setBaseline(p *page.Page, filesKey string) error {
	b := w.checkout.Baseline(w.Today, w.origin(w.session))
	for _, written := range p.List(filesKey) {
		var hash string
		file, err := trigger.CleanPath(written)
		if err == nil {
			hash, err = w.checkout.Hash(file)
		}
		if errors.Is(err, os.ErrNotExist) {
			err = fmt.Errorf("%s has no file %s", w.project(w.session), file)
		}
		switch {
		case err == nil:
			b.Hashes[file] = hash
		case filesKey != keyFilesKey:
			return fmt.Errorf("%s: %w", filesKey, err)
		case !w.checkout.IsFolder(file):
			w.warnf("%s: %v", filesKey, err)
		}
	}
	p.SetList(baselineKey, b.Items())
	return nil
}

// Touch says that the note at path, an absolute one, holds for its files as they are now.
func (v *Vault) Touch(path string, s Session) error {
	w := v.watch(s, commandGitTimeout)
	return editFile(path, v.Root, func(p *page.Page) error {
		relative, _ := filepath.Rel(resolved(v.Root), resolved(path)) // outside the vault, its type must tell
		n, filesKey := &Note{Path: filepath.ToSlash(relative), Page: p}, changedKey
		if n.Type() == "subsystem" {
			filesKey = keyFilesKey
			p.Set("last-touched", v.Today)
		}
		if len(slices.Concat(p.List(filesKey), p.List(versionKey))) == 0 {
			if filesKey == keyFilesKey {
				return nil
			}
			return fmt.Errorf("%s is not a profile, and has no %s or %s", path, changedKey, versionKey)
		}
		switch name := w.projectOf(n); {
		case name == "":
			p.Set("project", v.project(s))
			v.warnf("the note named no project, and now names %s", p.Text("project"))
		case !w.isHere(name):
			return fmt.Errorf("the note is of %s, and this is %s; run lore touch there", name, v.project(s))
		}
		return w.setBaseline(p, filesKey)
	})
}
