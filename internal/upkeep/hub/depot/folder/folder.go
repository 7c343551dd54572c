// Package folder is the hub that is a folder, which something else carries between machines.
//
//	MACHINE/card.lore                        who the machine is
//	MACHINE/SHELF/card.lore                  which project that is
//	MACHINE/SHELF/STREAM-NUMBER-AFTER.lore   a parcel; AFTER is "gone" for a withdrawal
//
// All the names are in hex. A machine writes only under its own id, and never changes a file, so no two
// copies of the folder can conflict. Any other name is passed over, such as a sync tool's drafts and copies.
package folder

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"lore/internal/system/safefile"
	"lore/internal/system/textfile"
	"lore/internal/upkeep/hub/depot"
)

const (
	cardName  = "card.lore"
	extension = ".lore"
	withdrawn = "gone"

	// Other members may be other users of one share. The hub's own folder is what keeps strangers out.
	fileMode, folderMode = 0o644, 0o755
)

type hub struct {
	root string
	me   depot.Machine
}

// Open returns the hub in a folder. It looks at nothing yet.
func Open(root string, me depot.Machine) depot.Depot { return &hub{root, me} }

func (*hub) Close() error { return nil }

// Join makes the hub's folder, but not its parent, which may be a share that is not mounted.
func (h *hub) Join(context.Context) error {
	switch err := os.Mkdir(h.root, 0o777); {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("there is no folder %s to make the hub in; check the path, or mount it", filepath.Dir(h.root))
	case err != nil && !errors.Is(err, fs.ErrExist):
		return err
	}
	return writeCard(filepath.Join(h.root, h.me.ID), &h.me)
}

// writeCard makes a folder with its card, unless that is there and sound.
func writeCard[T any](dir string, card *T) error {
	if readCard(dir, new(T)) == nil {
		return nil
	}
	if err := os.Mkdir(dir, folderMode); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	sealed, err := depot.Seal(card)
	if err != nil {
		return err
	}
	return safefile.ReplaceAs(filepath.Join(dir, cardName), sealed, fileMode)
}

func readCard[T any](dir string, card *T) error {
	sealed, err := read(filepath.Join(dir, cardName))
	if err != nil {
		return err
	}
	return depot.Unseal(sealed, card)
}

// read returns nil for a file that is not there. A link might lead out of the hub, and so counts as none.
func read(path string) ([]byte, error) {
	if safefile.IsLink(path) {
		return nil, nil
	}
	data, err := textfile.ReadBytes(path, depot.MaxParcel>>20)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

func shelfName(p depot.Project) string { return fmt.Sprintf("%016x", xxhash.Sum64String(p.Key)) }

func (h *hub) dirOf(s depot.Shelf) string {
	return filepath.Join(h.root, s.Machine.ID, shelfName(s.Project))
}

// checkMounted tells a hub that is away from one that is empty.
func (h *hub) checkMounted() error {
	err := readCard(filepath.Join(h.root, h.me.ID), new(depot.Machine))
	if errors.Is(err, depot.ErrIncomplete) {
		return fmt.Errorf("%s has nothing of this machine's; mount it, or if it was emptied, join it again", h.root)
	}
	return err
}

func (h *hub) Shelves(context.Context) (shelves []depot.Shelf, err error) {
	if err := h.checkMounted(); err != nil {
		return nil, err
	}
	machines, err := subfolders(h.root)
	if err != nil {
		return nil, err
	}
	for _, id := range machines {
		more, err := h.shelvesOf(id)
		// One machine's files may be late or closed to this user, and the others' are still good.
		if err != nil && (id == h.me.ID || errors.Is(err, depot.ErrNewer)) {
			return nil, fmt.Errorf("%s: %w", filepath.Join(h.root, id), err)
		}
		shelves = append(shelves, more...)
	}
	return shelves, nil
}

func (h *hub) shelvesOf(id string) (shelves []depot.Shelf, err error) {
	var shelf depot.Shelf
	if err := readCard(filepath.Join(h.root, id), &shelf.Machine); err != nil || shelf.Machine.ID != id {
		return nil, err
	}
	names, err := subfolders(filepath.Join(h.root, id))
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		dir := filepath.Join(h.root, id, name)
		if readCard(dir, &shelf.Project) != nil || shelfName(shelf.Project) != name {
			continue
		}
		files, err := os.ReadDir(dir)
		if err != nil {
			return shelves, err
		}
		shelf.Mark = 0
		for _, file := range files {
			shelf.Mark += int64(xxhash.Sum64String(file.Name()))
		}
		shelves = append(shelves, shelf)
	}
	return shelves, nil
}

// subfolders returns those that are named as a machine's or a shelf's is.
func subfolders(dir string) (names []string, err error) {
	files, err := os.ReadDir(dir)
	for _, file := range files {
		if file.IsDir() && depot.IsMachineID(file.Name()) {
			names = append(names, file.Name())
		}
	}
	return names, err
}

func fileName(e depot.Entry) string {
	after := strconv.FormatInt(e.After, 16)
	if e.After == depot.Withdrawal {
		after = withdrawn
	}
	return fmt.Sprintf("%x-%x-%s%s", e.Stream, e.Number, after, extension)
}

func entryNamed(name string) (e depot.Entry, ok bool) {
	parts := strings.Split(strings.TrimSuffix(name, extension), "-")
	if len(parts) != 3 {
		return e, false
	}
	// What does not parse is caught by spelling the name again.
	e.Stream, _ = strconv.ParseInt(parts[0], 16, 64)
	e.Number, _ = strconv.ParseInt(parts[1], 16, 64)
	e.After, _ = strconv.ParseInt(parts[2], 16, 64)
	if parts[2] == withdrawn {
		e.After = depot.Withdrawal
	}
	return e, fileName(e) == name
}

func (h *hub) List(_ context.Context, shelf depot.Shelf) (entries []depot.Entry, err error) {
	files, err := os.ReadDir(h.dirOf(shelf))
	for _, file := range files {
		if e, ok := entryNamed(file.Name()); ok && file.Type().IsRegular() {
			entries = append(entries, e)
		}
	}
	return entries, err
}

func (h *hub) Get(_ context.Context, shelf depot.Shelf, entry depot.Entry) ([]byte, error) {
	data, err := read(filepath.Join(h.dirOf(shelf), fileName(entry)))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", depot.ErrUnreadable, err)
	}
	return data, nil
}

func (h *hub) Put(ctx context.Context, project depot.Project, parcels []depot.Parcel) error {
	if err := h.checkMounted(); err != nil {
		return err
	}
	dir := h.dirOf(depot.Shelf{Machine: h.me, Project: project})
	if err := writeCard(dir, &project); err != nil {
		return err
	}
	begunAt := map[int64]int64{}
	for _, p := range parcels {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := safefile.ReplaceAs(filepath.Join(dir, fileName(p.Entry)), p.Data, fileMode); err != nil {
			return err
		}
		if p.After <= depot.Beginning {
			begunAt[p.Stream] = p.Number
		}
	}
	return removeReplaced(dir, begunAt)
}

// removeReplaced goes by the start of a name, so that a sync tool's copies of a parcel go with it.
func removeReplaced(dir string, begunAt map[int64]int64) error {
	files, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, file := range files {
		var stream, number int64
		if _, err := fmt.Sscanf(file.Name(), "%x-%x-", &stream, &number); err != nil || number >= begunAt[stream] {
			continue
		}
		if err := safefile.Remove(filepath.Join(dir, file.Name())); err != nil {
			return err
		}
	}
	return nil
}
