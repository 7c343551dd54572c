// Package depot says what a hub must do, whatever kind of place it is.
//
// A hub has a shelf for each machine and project, which only that machine writes. A shelf holds streams,
// such as one for each session. A stream is a chain of parcels, each of which names the one that it follows.
// A parcel never changes. One that follows none begins the stream again, or withdraws it, and the earlier
// ones are then removed. So a reader needs no clock and no order of arrival to know what stands.
package depot

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxParcel is the most bytes that a parcel has, as it is stored and once it is unpacked.
const MaxParcel = 32 << 20

// A Machine is one store of lore's that has joined a hub.
type Machine struct {
	ID     string `json:"id"` // random, in hex
	Name   string `json:"name"`
	Person string `json:"person"`
}

// A Project is a project as all machines know it. The zero value stands for a person's own choices, which
// are for their other machines alone.
type Project struct {
	Key  string `json:"key"`
	Name string `json:"name"`
}

// A Shelf is what one machine has put there of one project.
type Shelf struct {
	Machine Machine
	Project Project
	Mark    int64 // differs whenever its parcels do
}

// The values of [Entry.After] for a parcel that follows none.
const (
	Beginning  = 0
	Withdrawal = -1
)

// An Entry names a parcel.
type Entry struct {
	Stream int64
	Number int64 // higher than that of any earlier parcel of the stream
	After  int64
}

// A Parcel is an entry with its bytes. A withdrawal has none.
type Parcel struct {
	Entry
	Data     []byte
	Passages []Passage // for a [Searcher]
}

// ErrUnreadable says that one parcel cannot be had, though the hub can be reached.
var ErrUnreadable = errors.New("it cannot be read")

// A Depot is a hub, as one machine reaches it. It is for one goroutine.
type Depot interface {
	// Join makes the machine known, under a name that is its person's alone if the depot can tell.
	// Doing so again changes nothing.
	Join(ctx context.Context) error

	// Shelves returns those that the machine may read, its own among them.
	Shelves(ctx context.Context) ([]Shelf, error)

	// List returns the entries on a shelf, in any order.
	List(ctx context.Context, shelf Shelf) ([]Entry, error)

	// Get returns a parcel's bytes, or nil if it is no longer there. They may be any bytes at all. An
	// error that concerns that parcel alone is [ErrUnreadable].
	Get(ctx context.Context, shelf Shelf, entry Entry) ([]byte, error)

	// Put adds parcels to the machine's shelf for a project, and removes those that they replace. If it
	// fails, it may have done some of that.
	Put(ctx context.Context, project Project, parcels []Parcel) error

	Close() error
}

// Chains returns, for each stream, the parcels that stand: its last beginning or withdrawal, and those
// that follow without a gap. A stream whose beginning has yet to arrive has none.
func Chains(entries []Entry) map[int64][]Entry {
	entries = slices.SortedFunc(slices.Values(entries), func(a, b Entry) int { return cmp.Or(cmp.Compare(a.Number, b.Number), cmp.Compare(a.After, b.After)) })
	chains := map[int64][]Entry{}
	for _, e := range entries {
		chain := chains[e.Stream]
		switch {
		case e.After <= Beginning:
			chains[e.Stream] = []Entry{e}
		case len(chain) > 0 && chain[0].After == Beginning && chain[len(chain)-1].Number == e.After:
			chains[e.Stream] = append(chain, e)
		default:
			chains[e.Stream] = chain
		}
	}
	return chains
}

// MaxName is the most characters in the name of a person or a machine.
const MaxName = 40

// IsName reports whether a text may name a person or a machine. Such names reach terminals and models.
func IsName(name string) bool {
	isOdd := func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.N, unicode.M) && !strings.ContainsRune(" .-_@'", r)
	}
	isTaken := slices.Contains([]string{"", "me", "all", "you", "user", "the user"}, strings.ToLower(name))
	return !isTaken && name == strings.TrimSpace(name) && utf8.RuneCountInString(name) <= MaxName && !strings.ContainsFunc(name, isOdd)
}

// IsMachineID reports whether a text has the form of one.
func IsMachineID(id string) bool {
	_, err := strconv.ParseUint(id, 16, 64)
	return err == nil && len(id) == 16 && id == strings.ToLower(id)
}

// IsSound reports whether a shelf's names are such as lore would have written.
func (s Shelf) IsSound() bool {
	const mostBytes = 1024
	p := s.Project
	isFolderName := p.Name != "." && p.Name != ".." && !strings.ContainsAny(p.Name, `/\`) && (p.Name == "") == (p.Key == "")
	isPlain := len(p.Key+p.Name) <= mostBytes && !strings.ContainsFunc(p.Key+p.Name, unicode.IsControl)
	return isFolderName && isPlain && IsMachineID(s.Machine.ID) && IsName(s.Machine.Name) && IsName(s.Machine.Person)
}
