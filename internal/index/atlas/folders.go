package atlas

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"lore/internal/system/project"
	"lore/internal/system/samepath"
)

// A drawing is the work of [Draw].
type drawing struct {
	Known
	folders map[string]*folder // by key
	links   map[string]string  // the path that each link leads to, by the link's key
	guesses map[string]string  // the folder that each guessed path means

	renames  partition[string] // of identities
	projects partition[*folder]
	unmerged map[*folder]*folder // each clone's group before the user's merges
	kept     map[*folder]int64   // the clones that others were merged into, and when last
	mains    map[*folder]*folder // by group
}

// A folder is a place, under all its spellings.
type folder struct {
	key   string
	path  string // the plainest spelling
	links set

	isVisited, isStart bool
	branches           set
	clues              []SourceClue

	gitTop     *folder // the checkout that .git placed it in
	isCheckout bool    // it is the top of a working tree, so what lies below is of the same
	isWorktree bool
	isSplit    bool
	isStandIn  bool    // its path is an identity, for want of a folder
	disk       Clone   // the latest that was read here
	replaced   []Clone // those before it

	origins  map[*folder]Evidence // the folders that it is said to be a worktree of
	origin   *folder              // the one that was believed
	evidence Evidence

	// These are set for a clone, which here is any folder that is neither a worktree nor inside a checkout.
	seen     remotes
	identity string
	former   set // the remotes that this same clone had before
}

func newDrawing(known Known) *drawing {
	d := &drawing{
		Known: known, folders: map[string]*folder{}, links: map[string]string{}, guesses: map[string]string{},
		renames: partition[string]{}, projects: partition[*folder]{},
		unmerged: map[*folder]*folder{}, kept: map[*folder]int64{}, mains: map[*folder]*folder{},
	}
	d.findLinks()
	d.matchGuesses()
	for _, dir := range known.Dirs {
		f := d.folderAt(dir.Path)
		f.isVisited = true
		f.isStart = f.isStart || dir.IsStart
		for _, branch := range dir.Branches {
			if branch != "HEAD" {
				f.branches[branch] = true
			}
		}
	}
	for _, clue := range withoutExplainedLinks(known.Clues) {
		f := d.folderAt(clue.Dir)
		// A folder that was never on a branch is no repository, but one above those that the session worked in.
		if clue.Kind != LinkedRequest || len(f.branches) > 0 {
			f.clues = append(f.clues, clue)
		}
	}
	return d
}

// withoutExplainedLinks leaves out a session's links to the repositories that it reached from another folder.
func withoutExplainedLinks(clues []SourceClue) []SourceClue {
	elsewhere := sets[int64]{}
	for _, clue := range clues {
		if clue.Kind == Elsewhere {
			elsewhere.add(clue.Source, clue.Value)
		}
	}
	return slices.DeleteFunc(slices.Clone(clues), func(clue SourceClue) bool {
		return clue.Dir == "" || clue.Kind == LinkedRequest && elsewhere[clue.Source][clue.Value]
	})
}

func (d *drawing) findLinks() {
	spellings := map[string]string{}
	for _, dir := range d.Dirs {
		if dir.RealPath == "" || samepath.Key(dir.RealPath) == samepath.Key(dir.Path) {
			continue
		}
		link, target := dir.Path, dir.RealPath
		// A link to a checkout covers its other folders too.
		if inside, ok := strings.CutPrefix(target, dir.Git.Checkout); ok && dir.Git.Checkout != "" && strings.HasSuffix(link, inside) {
			link, target = strings.TrimSuffix(link, inside), dir.Git.Checkout
		}
		d.links[samepath.Key(link)] = target
		spellings[link] = target
	}
	for link, target := range spellings {
		d.folderAt(target).links[link] = true
	}
}

// matchGuesses finds the one known folder that has the same name as a guess, once punctuation is dashes.
func (d *drawing) matchGuesses() {
	if !slices.ContainsFunc(d.Dirs, func(dir Dir) bool { return dir.IsGuess }) {
		return
	}
	candidates := sets[string]{}
	spellings := map[string]string{}
	for _, dir := range d.Dirs {
		for _, known := range []string{dir.Path, dir.Git.Checkout} {
			if known != "" && !dir.IsGuess {
				key := samepath.Key(d.follow(known))
				spellings[key] = known
				candidates.add(dashed(known), key)
				candidates.add(dashed(samepath.Key(known)), key)
			}
		}
	}
	for _, dir := range d.Dirs {
		if key := candidates[dashed(dir.Path)].only(); dir.IsGuess && key != "" {
			d.guesses[dir.Path] = spellings[key]
		}
	}
}

func dashed(p string) string {
	words := strings.FieldsFunc(strings.ToLower(p), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	return strings.Join(words, "-")
}

// follow returns a path with its known links followed.
func (d *drawing) follow(p string) string {
	p = cmp.Or(d.guesses[p], p)
	if len(d.links) == 0 {
		return p
	}
	for top := range project.Ancestors(p) {
		if target, ok := d.links[samepath.Key(top)]; ok {
			return target + p[len(top):]
		}
	}
	return p
}

// find returns the folder at a path, or nil.
func (d *drawing) find(p string) *folder { return d.folders[samepath.Key(d.follow(p))] }

// folderAt is [drawing.find] that adds a folder which is not known yet.
func (d *drawing) folderAt(p string) *folder {
	p = d.follow(p)
	key := samepath.Key(p)
	f := d.folders[key]
	if f == nil {
		f = &folder{key: key, path: p, links: set{}, branches: set{}, former: set{}, origins: map[*folder]Evidence{}}
		d.folders[key] = f
	}
	if p != f.path && compareSpellings(p, f.path) < 0 {
		f.path = p
	}
	return f
}

// compareSpellings puts a path before its forms as a share, a mount or with decomposed letters.
func compareSpellings(a, b string) int {
	return cmp.Or(
		trueFirst(!strings.HasPrefix(a, "//"), !strings.HasPrefix(b, "//")),
		trueFirst(norm.NFC.IsNormalString(a), norm.NFC.IsNormalString(b)),
		cmp.Compare(len(a), len(b)),
		cmp.Compare(a, b),
	)
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// inOrder returns the folders, each before those inside it.
func (d *drawing) inOrder() []*folder {
	return slices.SortedFunc(maps.Values(d.folders), func(a, b *folder) int { return cmp.Compare(a.key, b.key) })
}

// holdsProjects reports whether a folder is where unrelated projects lie. That it is in git, as a
// home with dotfiles is, does not make a deleted folder below it a part of it.
func (d *drawing) holdsProjects(f *folder) bool {
	return samepath.UserHomeOf(f.key) == f.key || f.key == samepath.Key(d.UserHome) || isTemporary(f.key+"/") && !isTemporary(f.key)
}

func isTemporary(p string) bool {
	p = strings.TrimPrefix(p, "/private")
	return strings.HasPrefix(p, "/tmp/") || strings.HasPrefix(p, "/var/tmp/") || strings.HasPrefix(p, "/var/folders/")
}

// above returns the nearest checkout that a folder lies in, or nil.
func (d *drawing) above(f *folder) *folder {
	for key := range project.Ancestors(f.key) {
		if top := d.folders[key]; top != nil && top != f && top.isCheckout && !d.holdsProjects(top) {
			return top
		}
	}
	return nil
}

// topOf returns the checkout that a folder is or lies in, or else the folder.
func (d *drawing) topOf(f *folder) *folder {
	if f.isCheckout || f.isWorktree {
		return f
	}
	top := d.above(f)
	if f.gitTop != nil && (top == nil || len(top.key) < len(f.gitTop.key)) {
		return f.gitTop
	}
	return cmp.Or(top, f)
}

// findCheckouts goes from what is certain to what is inferred.
func (d *drawing) findCheckouts() {
	d.readGit()
	for _, choice := range d.Choices {
		if f := d.find(choice.Folder); choice.Action == Split && f != nil {
			f.isCheckout, f.isSplit = true, true
		}
	}
	d.findWorktrees()
	for _, f := range d.inOrder() {
		d.placeClues(f)
	}
	d.findWorktreesByBranch()
}

func (d *drawing) readGit() {
	for _, dir := range d.Dirs {
		if dir.Git.Checkout == "" {
			continue
		}
		top, clone := d.folderAt(dir.Git.Checkout), d.folderAt(dir.Git.Project)
		d.folderAt(dir.Path).gitTop = top
		top.isCheckout, top.gitTop = true, top
		clone.isCheckout, clone.gitTop = true, clone
		if top != clone {
			top.isWorktree = true
			top.origins[clone] = ByGit
		}
	}
	for _, clone := range d.Clones {
		f := d.folderAt(clone.Path)
		if clone.HeldUntil == 0 {
			f.disk = clone
		} else {
			f.replaced = append(f.replaced, clone)
		}
	}
}

// placeClues makes a checkout of a folder in which git was seen to work, or gives its clues to the
// checkout that it is a part of.
func (d *drawing) placeClues(f *folder) {
	if f.isCheckout || len(f.clues) == 0 {
		return
	}
	top, named := d.topOf(f), remotesIn(f.clues).best()
	switch {
	case top != f && (top == f.gitTop || d.isSubfolder(f, top, named)):
		top.clues = append(top.clues, f.clues...)
		f.clues = nil
	case len(named) > 0 || top == f && f.isVisited:
		f.isCheckout = true
	default: // it may be a subfolder, or a clone of something else
		f.clues = nil
	}
}

// isSubfolder reports whether the remotes that were seen in a folder are those of the checkout above it.
func (d *drawing) isSubfolder(f, top *folder, named set) bool {
	ofTop := top.remotes()
	if len(ofTop) > 0 {
		return named.meets(ofTop)
	}
	// People start sessions in a monorepo's packages. A clone that an agent only went into is more often another's.
	return f.isStart && len(named) == 1 && top.disk.identity() == "" && !isNamedAfter(f, named.only())
}

// remotes returns those that are known to be the folder's own.
func (f *folder) remotes() set {
	named := remotesIn(f.clues).own
	for _, remote := range append([]string{f.disk.Remote}, f.disk.FormerRemotes...) {
		if remote != "" {
			named[remote] = true
		}
	}
	return named
}

func isNamedAfter(f *folder, identity string) bool {
	return IsRemote(identity) && samepath.SameName(path.Base(f.path), path.Base(identity))
}
