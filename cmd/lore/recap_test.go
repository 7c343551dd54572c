package main

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"lore/internal/answer/recap"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/upkeep/demo"
)

const branchScript = `session first /w/shop wishlist claude-sonnet-4-6 90h
user Let shoppers keep a wishlist across devices
write wishlist.go
	package shop
ok File created successfully.
reply Wishlists are now stored with the account.

session second /w/shop wishlist claude-sonnet-4-6 80h
user fix the merge conflicts in the account handlers
edit account.go
	-old
	+new
ok The file has been updated.
reply Done. Both sets of account routes are kept. Which currency should saved prices show?

session now /w/shop wishlist claude-sonnet-4-6 1h
user Where were we with the wishlist?

session older /w/shop main claude-sonnet-4-6 70h
user Upgrade the payment gateway client

session newer /w/shop main claude-sonnet-4-6 60h
user Explain how shipping zones are matched
reply Zones are matched by the longest postcode prefix.

session agreed /w/shop sizes claude-sonnet-4-6 55h
user Why are shoe sizes sorted as text?
reply The column is a string. Want me to make the change?
user yes please
reply Sizes now sort by number.

session foreign /w/blog drafts claude-sonnet-4-6 50h
user Autosave drafts every minute
`

func TestABranchsStanding(t *testing.T) {
	home := t.TempDir()
	if err := demo.Write(filepath.Join(home, ".claude", "projects"), branchScript, time.Now()); err != nil {
		t.Fatal(err)
	}
	runInHome(t, home, "lore index")
	s, err := store.Open(filepath.Join(home, ".claude", "lore"))
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	standingOf := func(branch string) (standing *recap.Standing) {
		err := s.Read(func(tx *store.Tx) error {
			in, err := scope.Filter{Project: "shop"}.Resolve(tx)
			if err != nil {
				return err
			}
			standing, err = recap.OfBranch(tx, in, branch, "now")
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		return standing
	}
	for branch, want := range map[string][]string{
		"wishlist": {
			"Let shoppers keep a wishlist across devices", "second", "fix the merge conflicts in the account handlers",
			"Done. Both sets of account routes are kept. Which currency should saved prices show?",
			"To decide: Which currency should saved prices show?", "account.go", "wishlist.go",
		},
		"sizes": {"Why are shoe sizes sorted as text?", "agreed", "yes please → The column is a string. Want me to make the change?", "Sizes now sort by number."},
		"main":  {"Explain how shipping zones are matched", "newer", "Explain how shipping zones are matched", "Zones are matched by the longest postcode prefix."},
	} {
		standing := standingOf(branch)
		got := []string{standing.Goal, standing.Last.ID, standing.LastAsked, standing.StoppedAt}
		for _, item := range standing.Open {
			got = append(got, item.String())
		}
		if got = append(got, standing.Files...); !slices.Equal(got, want) || standing.IsShared != (branch == "main") {
			t.Errorf("%s stands at %q, want %q", branch, got, want)
		}
	}
	if standing := standingOf("drafts"); standing != nil {
		t.Errorf("another project's branch gives %+v", standing)
	}
}
