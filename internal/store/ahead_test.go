package store

import (
	"errors"
	"slices"
	"testing"
)

func TestAheadGivesResultsInOrderAndFromOneSnapshot(t *testing.T) {
	s, err := Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	setBase := func(base int64) error { return s.Write(func(tx *Tx) error { return tx.SetFact("base", base) }) }
	errThirty := errors.New("thirty")
	var items, want []int64
	for i := range int64(50) {
		items, want = append(items, i), append(want, 100+i)
	}
	for _, c := range []struct {
		name               string
		isOvertaken, fails bool
	}{{name: "plain"}, {name: "after a commit", isOvertaken: true}, {name: "failing", fails: true}} {
		var got []int64
		err := errors.Join(setBase(100), s.Read(func(tx *Tx) error {
			if c.isOvertaken {
				if err := setBase(200); err != nil {
					return err
				}
			}
			newJob := func(tx *Tx) (Job[int64, int64], error) {
				return func(item int64) (int64, error) {
					if c.fails && item == 30 {
						return 0, errThirty
					}
					base, err := tx.Fact("base")
					return base + item, err
				}, nil
			}
			return Ahead(tx, items, newJob, func(result int64) error {
				got = append(got, result)
				return nil
			})
		}))
		if c.fails && (!errors.Is(err, errThirty) || !slices.Equal(got, want[:30])) || !c.fails && (err != nil || !slices.Equal(got, want)) {
			t.Errorf("%s: got %v, %v", c.name, got, err)
		}
	}
}

func TestSideBySideRunsEachQueryOnOneSnapshot(t *testing.T) {
	s, err := Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	setBase := func(base int64) error { return s.Write(func(tx *Tx) error { return tx.SetFact("base", base) }) }
	errFirst, errSecond := errors.New("first"), errors.New("second")
	for _, isOvertaken := range []bool{false, true} {
		seen := make([]int64, 5)
		var queries []func(*Tx) error
		for i := range seen {
			queries = append(queries, func(tx *Tx) (err error) {
				seen[i], err = tx.Fact("base")
				return err
			})
		}
		queries = append(queries, func(*Tx) error { return errFirst }, func(*Tx) error { return errSecond })
		err := errors.Join(setBase(100), s.Read(func(tx *Tx) error {
			if isOvertaken {
				if err := setBase(200); err != nil {
					return err
				}
			}
			return SideBySide(tx, queries...)
		}))
		if !errors.Is(err, errFirst) || !slices.Equal(seen, slices.Repeat([]int64{100}, len(seen))) {
			t.Errorf("overtaken %v: saw %v, with the error %v", isOvertaken, seen, err)
		}
	}
}
