package note

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"lore/internal/store"
)

// The seed is fixed unless -rapid.seed gives another.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "40", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

type export struct {
	Notes     []Exported
	Deletions []Deletion
}

// A machine is a store, whose changes are all made in one transaction.
type machine struct {
	t    *rapid.T
	book *Book
}

func (m machine) must(err error) {
	if m.t.Helper(); err != nil {
		m.t.Fatal(err)
	}
}

func (m machine) notes() []Note {
	notes, err := store.All(m.book.tx, "SELECT "+columns+" FROM note ORDER BY uuid", (*Note).fields)
	m.must(err)
	return notes
}

func (m machine) export() []byte {
	var e export
	for _, n := range m.notes() {
		exported, err := WithHistory(m.book.tx, n)
		m.must(err)
		e.Notes = append(e.Notes, exported)
	}
	var err error
	e.Deletions, err = Deletions(m.book.tx)
	m.must(err)
	data, err := json.Marshal(e)
	m.must(err)
	return data
}

func (m machine) merge(data []byte) {
	var e export
	m.must(json.Unmarshal(data, &e))
	m.must(m.book.Merge(e.Notes, e.Deletions, &Tally{}))
}

func (m machine) content() (all string) {
	for _, n := range m.notes() {
		all += fmt.Sprintf("%s %q\n", n.UUID, n.values())
	}
	return all
}

func withMachines(t *rapid.T, count int, have []machine, use func([]machine)) {
	if len(have) == count {
		use(have)
		return
	}
	m := machine{t: t}
	dir, err := os.MkdirTemp("", "lore-test-")
	m.must(err)
	defer os.RemoveAll(dir)
	s, err := store.Open(dir)
	m.must(err)
	defer s.Close()
	m.must(Edit(s, func(book *Book) error {
		m.book = book
		withMachines(t, count, append(have, m), use)
		return nil
	}))
}

// converge has machines exchange all that they have, and returns what each then has.
func converge(t *rapid.T, machines []machine, exports [][]byte) string {
	for range 3 {
		for i, m := range slices.Concat(machines, machines) {
			machines[(i+1)%len(machines)].merge(m.export())
		}
	}
	want := machines[0].content()
	for _, m := range machines {
		for _, old := range exports {
			m.merge(old)
		}
		if got := m.content(); got != want {
			t.Fatalf("one machine has\n%sand another\n%s", want, got)
		}
	}
	return want
}

// However machines edit, delete and exchange notes, and whatever their clocks say, they end alike, and
// a text goes only if someone who had it before them replaced or deleted it.
func TestMachinesConvergeAndLoseNoEdit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		withMachines(t, 3, nil, func(machines []machine) {
			var exports [][]byte
			var standing []string
			texts := 0
			write := func(replaced ...string) string {
				texts++
				standing = slices.DeleteFunc(standing, func(text string) bool { return slices.Contains(replaced, text) })
				standing = append(standing, fmt.Sprintf("text%dx", texts))
				return standing[len(standing)-1]
			}
			anyMachine := func() machine { return machines[rapid.IntRange(0, len(machines)-1).Draw(t, "machine")] }
			anyTime := func() time.Time { return time.Unix(1772359200+rapid.Int64Range(0, 9).Draw(t, "time"), 0) }
			anyNote := func(m machine) Note {
				notes := m.notes()
				if len(notes) == 0 {
					t.Skip("no note yet")
				}
				slices.SortFunc(notes, func(a, b Note) int { return int(a.ID - b.ID) })
				return notes[rapid.IntRange(0, len(notes)-1).Draw(t, "note")]
			}
			update := func(change func(*Note)) func(*rapid.T) {
				return func(*rapid.T) {
					m := anyMachine()
					_, err := m.book.Update(anyNote(m).ID, anyTime(), change)
					m.must(err)
				}
			}
			for _, m := range machines {
				if len(exports) == 0 {
					m.must(m.book.Add(&Note{Title: write(), Body: Optional(write())}, anyTime()))
					exports = append(exports, m.export())
				}
				m.merge(exports[0])
			}
			t.Repeat(map[string]func(*rapid.T){
				"title": update(func(n *Note) { n.Title = write(n.Title) }),
				"body":  update(func(n *Note) { n.Body = Optional(write(string(n.Body))) }),
				"tags":  update(func(n *Note) { n.Tags = Optional(write(n.TagList()...)) }),
				"delete": func(*rapid.T) {
					m := anyMachine()
					n := anyNote(m)
					standing = slices.DeleteFunc(standing, func(text string) bool { return strings.Contains(n.Text(), text) })
					m.must(m.book.Delete(n.ID, anyTime()))
				},
				"export": func(*rapid.T) { exports = append(exports, anyMachine().export()) },
				"import": func(*rapid.T) { anyMachine().merge(exports[rapid.IntRange(0, len(exports)-1).Draw(t, "export")]) },
			})
			want := converge(t, machines, exports)
			for _, text := range standing {
				if !strings.Contains(want, text) {
					t.Fatalf("%s is lost; there is\n%s", text, want)
				}
			}
		})
	})
}
