// Package hubtest has the tests that every kind of hub must pass.
package hubtest

import (
	"bytes"
	"cmp"
	"slices"
	"testing"

	"lore/internal/upkeep/hub/depot"
)

// An Opener reaches one hub, which was empty, as a machine. Its people are ana and ben, who may read every project.
type Opener func(me depot.Machine) (depot.Depot, error)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A visitor is a machine at a depot, whose every error fails the test.
type visitor struct {
	*testing.T
	depot.Depot
	me depot.Machine
}

func visit(t *testing.T, open Opener, me depot.Machine) visitor {
	t.Helper()
	d, err := open(me)
	must(t, err)
	t.Cleanup(func() { must(t, d.Close()) })
	return visitor{t, d, me}
}

func (v visitor) put(project depot.Project, parcels ...depot.Parcel) {
	v.Helper()
	must(v.T, v.Put(v.Context(), project, parcels))
}

func (v visitor) shelf(of depot.Machine, project depot.Project) depot.Shelf {
	v.Helper()
	shelves, err := v.Shelves(v.Context())
	must(v.T, err)
	at := slices.IndexFunc(shelves, func(s depot.Shelf) bool { return s.Machine == of && s.Project == project })
	if at < 0 {
		v.Fatalf("%s sees no shelf of %v for %v among %v", v.me.Name, of, project, shelves)
	}
	return shelves[at]
}

// expect checks that a shelf has just these parcels, which are in order.
func (v visitor) expect(of depot.Machine, project depot.Project, want ...depot.Parcel) {
	v.Helper()
	shelf := v.shelf(of, project)
	entries, err := v.List(v.Context(), shelf)
	must(v.T, err)
	slices.SortFunc(entries, func(a, b depot.Entry) int {
		return cmp.Or(cmp.Compare(a.Stream, b.Stream), cmp.Compare(a.Number, b.Number))
	})
	if !slices.EqualFunc(entries, want, func(e depot.Entry, p depot.Parcel) bool { return e == p.Entry }) {
		v.Fatalf("%s sees the entries %v, want %v", v.me.Name, entries, want)
	}
	for _, p := range want {
		data, err := v.Get(v.Context(), shelf, p.Entry)
		must(v.T, err)
		if !bytes.Equal(data, p.Data) {
			v.Errorf("parcel %v has %q, want %q", p.Entry, data, p.Data)
		}
	}
}

func parcel(stream, number, after int64, data string) depot.Parcel {
	return depot.Parcel{Entry: depot.Entry{Stream: stream, Number: number, After: after}, Data: []byte(data)}
}

// Conform checks that a depot keeps the promises of [depot.Depot].
func Conform(t *testing.T, open Opener) {
	laptop := visit(t, open, depot.Machine{ID: "00000000000000a1", Name: "laptop", Person: "ana"})
	server := visit(t, open, depot.Machine{ID: "00000000000000a2", Name: "server", Person: "ana"})
	desk := visit(t, open, depot.Machine{ID: "00000000000000b1", Name: "büro 2", Person: "ben"})
	if _, err := laptop.Shelves(t.Context()); err == nil {
		t.Error("a hub that does not know the machine looks merely empty")
	}
	for _, v := range []visitor{laptop, server, desk, laptop} {
		must(t, v.Join(t.Context()))
	}
	shop, odd := depot.Project{Key: "github.com/acme/shop", Name: "shop"}, depot.Project{Key: `folder:~/it's "ü"/../*`, Name: "*"}

	const largest = 1<<63 - 1
	first, second, other := parcel(5, 10, depot.Beginning, "a\x00\xff"), parcel(5, 11, 10, "b"), parcel(largest, largest, depot.Beginning, "c")
	laptop.put(shop, first, other)
	before := desk.shelf(laptop.me, shop).Mark
	if again := desk.shelf(laptop.me, shop).Mark; again != before {
		t.Error("a mark changed though its shelf did not")
	}
	laptop.put(shop, second)
	if desk.shelf(laptop.me, shop).Mark == before {
		t.Error("a mark stayed though its shelf changed")
	}
	for _, v := range []visitor{laptop, server, desk} {
		v.expect(laptop.me, shop, first, second, other)
	}

	// The same stream on another shelf is another stream.
	again := parcel(5, 20, depot.Beginning, "d")
	laptop.put(odd, again)
	desk.put(shop, again)
	server.put(depot.Project{}, again)
	desk.expect(laptop.me, odd, again)
	laptop.expect(desk.me, shop, again)
	laptop.expect(server.me, depot.Project{}, again)
	desk.expect(laptop.me, shop, first, second, other)

	more, gone := parcel(5, 21, 20, "e"), parcel(5, 30, depot.Withdrawal, "")
	laptop.put(shop, again, more)
	desk.expect(laptop.me, shop, again, more, other)
	laptop.put(shop, gone)
	desk.expect(laptop.me, shop, gone, other)
	if data, err := desk.Get(t.Context(), desk.shelf(laptop.me, shop), first.Entry); data != nil || err != nil {
		t.Errorf("a parcel that was replaced gives %q and %v", data, err)
	}
}
