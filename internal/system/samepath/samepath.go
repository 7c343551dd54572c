// Package samepath owns one judgement: whether two spellings of a path name the same place.
// .loreignore, forget and the filters all ask it.
//
// Paths come from transcripts, which may have been written on another system, so they need not
// exist, and a Windows path is understood everywhere.
package samepath

import (
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"lore/internal/system/project"
)

// Key returns the form that all spellings of a path share, without looking at the disk: slashes,
// composed letters, one way to name a Windows drive, and lower case where the system ignores case.
func Key(p string) string {
	p = plain(p)
	if ignoresCase(p) {
		return strings.ToLower(p)
	}
	return p
}

// IgnoresCase reports whether a path is on a file system that usually does.
func IgnoresCase(p string) bool { return ignoresCase(plain(p)) }

func ignoresCase(p string) bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" || hasDrive(p) || strings.HasPrefix(p, "//")
}

func hasDrive(p string) bool { return len(p) >= 2 && p[1] == ':' && (len(p) == 2 || p[2] == '/') }

// IsAbs reports whether a path is absolute on any system.
func IsAbs(p string) bool {
	p = plain(p)
	return strings.HasPrefix(p, "/") || hasDrive(p)
}

// clean is [project.Clean] that may be applied twice: it keeps a share's two slashes.
func clean(p string) string {
	if rest, isShare := strings.CutPrefix(p, "//"); isShare {
		p = `\\` + rest
	}
	return project.Clean(p)
}

// plain is [Key] but for case.
func plain(p string) string {
	p = norm.NFC.String(clean(p))
	if rest, ok := cutPrefixFold(p, "//?/UNC/"); ok {
		p = "//" + rest
	}
	p = strings.TrimPrefix(p, "//?/")
	for _, distributions := range []string{"//wsl$/", "//wsl.localhost/"} {
		if rest, ok := cutPrefixFold(p, distributions); ok {
			_, inside, _ := strings.Cut(rest, "/")
			p = "/" + inside
		}
	}
	for _, drives := range []string{"/mnt/", "/cygdrive/"} {
		rest, ok := strings.CutPrefix(p, drives)
		if drive, _, _ := strings.Cut(rest, "/"); ok && len(drive) == 1 && 'a' <= drive[0] && drive[0] <= 'z' {
			p = drive + ":" + rest[1:]
		}
	}
	return p
}

func cutPrefixFold(s, prefix string) (rest string, ok bool) {
	if len(s) < len(prefix) || !strings.EqualFold(s[:len(prefix)], prefix) {
		return s, false
	}
	return s[len(prefix):], true
}

// SameName reports whether two names of a project are one. People do not keep to a name's case.
func SameName(a, b string) bool { return strings.EqualFold(norm.NFC.String(a), norm.NFC.String(b)) }

// EndsWith reports whether a path ends in a name, or in a few, as [SameName] has it.
func EndsWith(p, names string) bool {
	fold := func(s string) string { return strings.ToLower("/" + strings.ReplaceAll(plain(s), `\`, "/")) }
	return names != "" && strings.HasSuffix(fold(p), fold(names))
}

// A Comparer compares paths through the symbolic links of this machine, and remembers those that it
// has read. The zero value is ready. It is for one goroutine.
type Comparer struct {
	// OnlySpelling keeps it from looking at the disk.
	OnlySpelling bool

	resolved, identities map[string]string
}

// Identity returns what all the paths of one place share.
func (c *Comparer) Identity(p string) string {
	identity, isKnown := c.identities[p]
	if !isKnown {
		if c.identities == nil {
			c.identities = map[string]string{}
		}
		identity = Key(c.Resolve(p))
		c.identities[p] = identity
	}
	return identity
}

// Same reports whether two paths name one place.
func (c *Comparer) Same(a, b string) bool { return a == b || c.Identity(a) == c.Identity(b) }

// AreOne reports whether there are paths, and all name one place.
func (c *Comparer) AreOne(paths []string) bool {
	return len(paths) > 0 && !slices.ContainsFunc(paths, func(p string) bool { return !c.Same(p, paths[0]) })
}

// Within reports whether a path is a folder or lies below it. The rest is the part below, as the
// path spells it.
func (c *Comparer) Within(p, folder string) (rest string, ok bool) {
	if p == "" || folder == "" {
		return "", false
	}
	// A link inside the folder may lead out of it, so the path counts as it is spelled too.
	if rest, ok := below(clean(p), folder); ok {
		return rest, true
	}
	return below(c.Resolve(p), c.Resolve(folder))
}

func below(p, folder string) (rest string, ok bool) {
	key, ok := strings.CutPrefix(Key(p)+"/", strings.TrimSuffix(Key(folder), "/")+"/")
	if !ok {
		return "", false
	}
	names := strings.Split(p, "/")
	return strings.Join(names[max(0, len(names)-strings.Count(key, "/")):], "/"), true
}

// Resolve follows the links in a path as far as it exists, and keeps the rest as it is. A link is
// followed even if what it leads to was deleted, since that is where the work was recorded.
func (c *Comparer) Resolve(p string) string {
	const mostLinks = 40 // as many as Linux follows
	p = clean(p)
	if c.OnlySpelling || !filepath.IsAbs(filepath.FromSlash(p)) || strings.HasPrefix(p, "//") { // a server may not answer
		return p
	}
	if c.resolved == nil {
		c.resolved = map[string]string{}
	}
	linksLeft := mostLinks
	return c.resolve(p, &linksLeft)
}

func (c *Comparer) resolve(p string, linksLeft *int) string {
	parent, name := path.Split(p)
	if parent == "" || name == "" {
		return p
	}
	if known, ok := c.resolved[p]; ok {
		return known
	}
	parent = c.resolve(path.Clean(parent), linksLeft)
	result := path.Join(parent, nameOnDisk(parent, name))
	if target, err := os.Readlink(result); err == nil && *linksLeft > 0 {
		*linksLeft--
		result = c.resolve(project.Join(parent, filepath.ToSlash(target)), linksLeft)
	}
	c.resolved[p] = result
	return result
}

// nameOnDisk returns the Unicode form in which a folder has a name.
func nameOnDisk(folder, name string) string {
	composed, decomposed := norm.NFC.String(name), norm.NFD.String(name)
	if composed == decomposed {
		return name
	}
	for _, form := range []string{name, composed, decomposed} {
		if _, err := os.Lstat(path.Join(folder, form)); err == nil {
			return form
		}
	}
	return name
}
