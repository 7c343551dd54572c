package scope

import (
	"cmp"
	"strings"

	"lore/internal/store"
)

// The names in [Filter.Person] that are nobody's.
const (
	Me       = "me"
	Everyone = "all"
)

// IsOwn is an SQL condition on a session or a source: it is the user's, from whichever machine.
const IsOwn = "contributor_id IN (SELECT id FROM contributor WHERE person = (SELECT person FROM contributor WHERE id = 0))"

// An Author is whose a session is, and where it ran.
type Author struct {
	Person  string `json:"person"`
	Machine string `json:"machine"`

	IsOther     bool `json:"-"` // not the user
	IsElsewhere bool `json:"-"` // not on this machine
}

// Or names another person, and otherwise returns the word for the user.
func (a Author) Or(user string) string {
	if a.IsOther {
		return cmp.Or(a.Person, "someone else")
	}
	return user
}

// Byline says whose it is, as in "by ana on laptop" or "on server". It is "" for this machine's own.
func (a Author) Byline() string {
	var words []string
	if a.IsOther {
		words = append(words, "by", a.Or(""))
	}
	if a.IsElsewhere && a.Machine != "" {
		words = append(words, "on", a.Machine)
	}
	return strings.Join(words, " ")
}

// Authors returns those of the store's sessions, by their contributor_id.
func Authors(tx *store.Tx) (map[int64]Author, error) {
	authors := map[int64]Author{}
	return authors, tx.Each("SELECT id, person, machine FROM contributor ORDER BY id", func(row store.Row) error {
		var id int64
		var a Author
		err := row.Scan(&id, &a.Person, &a.Machine)
		a.IsElsewhere = id != 0
		a.IsOther = a.IsElsewhere && a.Person != authors[0].Person
		authors[id] = a
		return err
	})
}

func (f Filter) hasAuthor(a Author) bool {
	hasPerson := f.Person == "" || f.Person == Everyone || f.Person == Me && !a.IsOther || strings.EqualFold(f.Person, a.Person)
	return hasPerson && (f.Machine == "" || strings.EqualFold(f.Machine, a.Machine))
}

// resolvePeople leaves the scope as it is if the filter takes everyone that there is, as it usually does.
func (s *Scope) resolvePeople(tx *store.Tx) error {
	f := s.Filter
	authors, err := Authors(tx)
	if err != nil {
		return err
	}
	s.ownName = authors[0].Person
	var chosen []int64
	for id, a := range authors {
		if f.hasAuthor(a) {
			chosen = append(chosen, id)
		}
		if (Filter{Person: f.Person}).hasAuthor(a) {
			s.ofPerson = append(s.ofPerson, id)
		}
	}
	if len(chosen) == len(authors) {
		return nil
	}
	ids, err := store.Column[int64](tx, "SELECT id FROM session WHERE contributor_id IN (SELECT value FROM json_each(?))", store.List(chosen))
	switch {
	case f.Machine != "":
		s.narrow(&s.Sessions, ids, "no history from the machine %q; lore cost --by machine lists them", f.Machine)
	case f.Person == Me:
		s.Sessions = s.Only(ids).Sessions
	default:
		s.narrow(&s.Sessions, ids, "no history of the person %q; lore cost --by person lists them", f.Person)
	}
	s.LeavesOutPeople = true
	return err
}

// OfPerson is an SQL condition on a session or a source: it is of the filter's person, or the user's if
// that names none.
func (s *Scope) OfPerson() string {
	if s.Filter.Person == "" {
		return IsOwn
	}
	return "contributor_id IN (SELECT value FROM json_each('" + store.List(s.ofPerson) + "'))"
}

// OwnUnlessAsked returns the scope with only the user's sessions, unless its filter says whose it wants.
func (s Scope) OwnUnlessAsked(tx *store.Tx) (*Scope, error) {
	if f := s.Filter; f.Person != "" || f.Machine != "" || f.Session != "" || len(s.Made) > 0 {
		return &s, nil
	}
	s.Filter.Person = Me
	err := s.resolvePeople(tx)
	return &s, err
}

// HasWriter reports whether the scope includes what a person wrote down; "" is the user.
func (s *Scope) HasWriter(person string) bool {
	return s.Filter.Machine == "" && s.Filter.hasAuthor(Author{Person: cmp.Or(person, s.ownName), IsOther: person != ""})
}
