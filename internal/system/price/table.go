package price

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

//go:embed prices.json
var builtinText string

// Overrides are the prices that the user has added to the built-in ones.
type Overrides struct {
	Own     []Entry // from config.json
	Updated *Sheet  // nil if there has been no update
}

// An Origin says which layer of the table an entry is from.
type Origin string

// The origins.
const (
	FromConfig Origin = "config"
	FromUpdate Origin = "updated"
	BuiltIn    Origin = "built-in"
)

// A Listed entry is one with its origin.
type Listed struct {
	Entry
	Origin Origin `json:"source"`
	AsOf   string `json:"as_of,omitempty"` // the user's own have no date
}

// A Table finds prices. It is not safe for concurrent use.
type Table struct {
	AsOf             string // of the newer sheet
	Builtin, Updated *Sheet

	own     []Entry
	byModel map[string][]Listed
}

// NewTable returns the built-in prices behind the user's, which may be nil. Among a user's own
// entries that fit a day, the one that starts latest applies.
func NewTable(overrides *Overrides) (*Table, error) {
	builtin, err := ParseSheet(builtinText)
	if err != nil {
		return nil, fmt.Errorf("the built-in price table %w", err)
	}
	t := &Table{AsOf: builtin.AsOf, Builtin: builtin, byModel: map[string][]Listed{}}
	if overrides == nil {
		return t, nil
	}
	t.Updated = overrides.Updated
	if t.Updated != nil {
		t.AsOf = max(t.AsOf, t.Updated.AsOf)
	}
	t.own = slices.Clone(overrides.Own)
	slices.SortStableFunc(t.own, func(a, b Entry) int { return strings.Compare(b.From, a.From) })
	return t, nil
}

// Fingerprint differs whenever [NewTable] would give another table.
func Fingerprint(overrides *Overrides) []byte {
	data, _ := json.Marshal(overrides) // cannot fail: it was decoded from JSON
	header, _, _ := strings.Cut(builtinText, "\n")
	return append(data, header...) // a sheet's header has the checksum of its rows
}

// entriesFor returns all that may price a model. The first that fits a day applies.
func (t *Table) entriesFor(model string) []Listed {
	entries, cached := t.byModel[model]
	if !cached {
		entries = slices.Concat(t.ownEntries(model), t.publishedFor(model))
		t.byModel[model] = entries
	}
	return entries
}

// ownEntries puts first those that spell the model exactly as the transcript does, so
// that a user can price one wrapper or snapshot apart from the rest.
func (t *Table) ownEntries(model string) []Listed {
	var exact, others []Listed
	canonical := Canonical(model)
	for _, e := range t.own {
		switch {
		case e.Model == model:
			exact = append(exact, Listed{Entry: e, Origin: FromConfig})
		case Canonical(e.Model) == canonical:
			others = append(others, Listed{Entry: e, Origin: FromConfig})
		}
	}
	return append(exact, others...)
}

// publishedFor puts a snapshot's own price before that of its model.
func (t *Table) publishedFor(model string) []Listed {
	key, canonical := Key(model), Canonical(model)
	if key == canonical {
		return t.publishedUnder(key)
	}
	return append(t.publishedUnder(key), t.publishedUnder(canonical)...)
}

// publishedUnder merges a key's rows of the two sheets.
func (t *Table) publishedUnder(key string) []Listed {
	var entries []Listed
	for _, row := range t.Builtin.rowsOf(key) {
		entries = append(entries, Listed{row.Entry, BuiltIn, row.AsOf})
	}
	for _, update := range t.Updated.rowsOf(key) {
		at := slices.IndexFunc(entries, update.supersedes)
		if at < 0 {
			at = len(entries)
		}
		entries = slices.Insert(entries, at, Listed{update.Entry, FromUpdate, update.AsOf})
	}
	return entries
}

// supersedes reports whether an updated row comes before a built-in entry. An update knows only
// the price of its own day, so it says nothing of a price that has an end or had yet to begin.
func (update Row) supersedes(builtin Listed) bool {
	return update.AsOf >= builtin.AsOf && builtin.Until == "" && builtin.From <= update.AsOf
}

// Published returns the price that the sheets give a model outside any dated span, or nil.
func (t *Table) Published(model string) *Entry {
	for _, e := range t.publishedFor(model) {
		if !e.IsDated() {
			return &e.Entry
		}
	}
	return nil
}

// List returns the entries that can apply to some request, with every rate filled in: by model,
// and in the order in which they are tried. Only models with some text in their name are listed.
func (t *Table) List(text string) []Listed {
	var keys []string
	for _, e := range t.own {
		keys = append(keys, Canonical(e.Model))
	}
	for _, row := range slices.Concat(t.Builtin.Rows(), t.Updated.Rows()) {
		keys = append(keys, row.Key)
	}
	slices.Sort(keys)

	list := []Listed{}
	for _, key := range slices.Compact(keys) {
		if !strings.Contains(key, Canonical(text)) {
			continue
		}
		own := t.ownEntries(key)
		if key == Canonical(key) { // and not again with each snapshot
			list = append(list, own...)
		}
		isCovered := slices.ContainsFunc(own, func(e Listed) bool { return !e.IsDated() })
		for _, e := range t.publishedUnder(key) {
			if isCovered {
				break
			}
			list = append(list, e)
			isCovered = !e.IsDated()
		}
	}
	for i := range list {
		list[i].Entry = list[i].filled()
	}
	return list
}
