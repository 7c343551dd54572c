//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"lore/internal/upkeep/hub/hubtest/pgtest"
)

const (
	anasHistory = `session a-shop /w/shop main claude-sonnet-4-6 2026-03-01T10:00:00Z
user Why does the websocket keep dropping behind the proxy?
reply The proxy closes idle connections after a minute, so raise proxy_read_timeout.
run ./deploy --zone=Zürich 'it''s\here'
fail ECONNRESET from gateway 結果
session a-payroll /w/payroll main claude-sonnet-4-6 2026-03-02T10:00:00Z
user The salary websocket leaks, and that is confidential for the time being.
`
	bensHistory = `session b-shop /w/shop main claude-sonnet-4-6 2026-03-03T10:00:00Z
user Please draw the websocket icon in the toolbar, and make it blue.
`
)

// team is a hub on which ana shares shop and payroll, and ben shares shop and may read only that.
func team(t *testing.T) (d *database, ana, ben home) {
	d = newDatabase(t)
	d.permit("grant", "ana", "--all")
	ana = d.member("ana", anasHistory, "--machine", "laptop")
	ana.lore("remember", "--project", "", "A private errand")
	ana.lore("remember", "--project", "shop", "decision: Heartbeats every twenty seconds")
	ana.lore("hub", "share", "--all", "--yes")
	d.permit("grant", "ben", "shop")
	ben = d.member("ben", bensHistory, "--machine", "desk", "--follow", "none")
	ben.lore("hub", "share", "shop", "--yes")
	return d, ana, ben
}

func (d *database) connect(role string) *pgx.Conn {
	conn, err := pgx.Connect(d.Context(), d.url(role))
	d.check(err)
	d.Cleanup(func() { _ = conn.Close(d.Context()) })
	return conn
}

func (d *database) value(conn *pgx.Conn, query string) (value string) {
	d.Helper()
	d.check(conn.QueryRow(d.Context(), "SELECT coalesce(("+query+")::text, '')").Scan(&value))
	return value
}

func TestWithPlainSQLAMemberChangesAndReadsOnlyWhatIsTheirs(t *testing.T) {
	t.Parallel()
	d, _, _ := team(t)
	owner, ben := d.connect(pgtest.Owner), d.connect("ben")
	tables := strings.Fields(d.value(owner, "SELECT string_agg(tablename, ' ') FROM pg_tables WHERE schemaname = 'lore'"))
	everything := func() (all string) {
		for _, table := range tables {
			all += d.value(owner, "SELECT string_agg(t::text, ' ' ORDER BY t::text) FROM lore."+table+" t")
		}
		return all
	}
	const ofAna = " FROM lore.shelf JOIN lore.machine ON machine.id = machine WHERE role = 'ana'"
	hers := d.value(owner, "SELECT shelf.id"+ofAna+" AND shelf.name = 'shop'")
	herMachine := d.value(owner, "SELECT DISTINCT machine"+ofAna)
	herPassage := d.value(owner, "SELECT concat_ws(', ', shelf, stream, number, id) FROM lore.passage WHERE shelf = "+hers+" AND id NOT IN (SELECT passage FROM lore.meaning) LIMIT 1")
	herParcel := d.value(owner, "SELECT concat_ws(', ', shelf, stream, number) FROM lore.parcel WHERE shelf = "+hers+" LIMIT 1")
	his := d.value(ben, "SELECT lore.own_shelves()")
	notHis := " WHERE shelf <> " + his
	before := everything()
	for _, statement := range []string{
		"DELETE FROM lore.parcel" + notHis, "DELETE FROM lore.passage" + notHis, "DELETE FROM lore.meaning" + notHis,
		"DELETE FROM lore.shelf WHERE id <> " + his, "DELETE FROM lore.machine WHERE role <> 'ben'", "DELETE FROM lore.member", "DELETE FROM lore.permit",
		"UPDATE lore.parcel SET data = ''" + notHis, "UPDATE lore.parcel SET shelf = " + hers, "UPDATE lore.passage SET words = ''" + notHis,
		"UPDATE lore.meaning SET gist = 'x'" + notHis, "UPDATE lore.meaning SET shelf = " + hers,
		"UPDATE lore.shelf SET mark = 1 WHERE id <> " + his, "UPDATE lore.shelf SET machine = '" + herMachine + "'", "UPDATE lore.shelf SET project = 'x'",
		"UPDATE lore.machine SET role = 'ben'", "UPDATE lore.member SET person = 'x' || role", "UPDATE lore.permit SET project = '*'", "UPDATE lore.migration SET oldest_client = 9",
		"INSERT INTO lore.parcel VALUES (" + hers + ", 7, 7, -1, '')",
		"INSERT INTO lore.parcel VALUES (" + herParcel + ", 0, '') ON CONFLICT (shelf, stream, number) DO UPDATE SET data = ''",
		"INSERT INTO lore.passage (shelf, stream, number, at, first, count, length, agent, words) VALUES (" + herParcel + ", 0, 0, 1, 1, 'x', 'x')",
		"INSERT INTO lore.meaning (shelf, stream, number, passage) VALUES (" + herPassage + ")",
		"INSERT INTO lore.shelf (machine, project, name) VALUES ('" + herMachine + "', 'x', 'x')",
		"INSERT INTO lore.machine VALUES ('00000000000000ff', 'ana', 'x')", "INSERT INTO lore.permit VALUES ('ben', '*')", "INSERT INTO lore.member VALUES ('cy')",
		"TRUNCATE lore.meaning", "DROP TABLE lore.meaning", "ALTER TABLE lore.parcel DISABLE ROW LEVEL SECURITY", "CREATE TABLE lore.more ()", "SET ROLE ana",
	} {
		tag, err := ben.Exec(t.Context(), statement)
		if err == nil && tag.RowsAffected() > 0 || everything() != before {
			t.Fatalf("%s changed something", statement)
		}
		if err != nil && !strings.Contains(err.Error(), "42501") {
			t.Errorf("%s was refused, but not for want of permission: %v", statement, err)
		}
	}

	// He reads shop and nothing else, directly or by searching.
	ofShop := d.value(owner, "SELECT string_agg(id::text, ',' ORDER BY id) FROM lore.shelf WHERE name = 'shop'")
	const search = "lore.search('{websocket}', '{x}', '{1}', NULL, 0, NULL, 0, 0, NULL, '', '', '', 0, 9000000000000, 10)"
	for from, want := range map[string]string{
		"(SELECT id AS shelf FROM lore.shelf) s": ofShop, "lore.parcel": ofShop, "lore.passage": his, "lore.meaning": his, search: ofShop,
		"lore.passages_with('websocket', '{1,2,3,4,5}', '', 0, 9000000000000, 10)": his,
	} {
		equal(d.home, "the shelves in "+from, d.value(ben, "SELECT string_agg(DISTINCT shelf::text, ',') FROM "+from), want)
	}
	d.check(d.Exec(t.Context(), hubName, "ANALYZE"))
	equal(d.home, "statistics", d.value(ben, "SELECT count(*) FROM pg_stats WHERE schemaname = 'lore' AND tablename <> 'migration'"), "0")

	// Even with every project, another's own choices are closed to him, and a stranger has no way in.
	d.permit("grant", "ben", "--all")
	equal(d.home, "projects", d.value(ben, "SELECT string_agg(DISTINCT name, ',') FROM lore.shelf"), "payroll,shop")
	if _, err := d.connect("cy").Exec(t.Context(), "SELECT FROM lore.shelf"); err == nil {
		t.Error("a role that is no member read the hub")
	}
	tag, err := ben.Exec(t.Context(), "DELETE FROM lore.parcel")
	d.check(err)
	equal(d.home, "his own parcels that he can delete", tag.RowsAffected(), 1)
}

type hubHit struct {
	Session   string `json:"session_id"`
	Kind      string
	OnlyOnHub string `json:"only_on_hub"`
}

func (h home) hubHits(args ...string) (hits []hubHit) {
	h.Helper()
	var found struct{ Results []hubHit }
	h.loreJSON(&found, append([]string{"search", "--hub"}, args...)...)
	return found.Results
}

func (h home) findsOnHub(want string, args ...string) {
	h.Helper()
	var got []string
	for _, hit := range h.hubHits(args...) {
		got = append(got, hit.Session+strings.TrimPrefix(hit.Kind, "message"))
	}
	slices.Sort(got)
	equal(h, fmt.Sprint("the hits for ", args), strings.Join(got, " "), want)
}

func TestAMemberSearchesAndPullsWhatIsGranted(t *testing.T) {
	t.Parallel()
	d, ana, ben := team(t)
	ben.findsOnHub("a-shop b-shop", "websockets")
	ana.findsOnHub("a-payroll a-shop b-shop", "websockets")
	ana.findsOnHub("a-payroll", "websocket", "--project", "payroll")
	ana.findsOnHub("b-shop", "websocket", "--machine", "desk")
	ana.findsOnHub("a-shop", "websocket", "--until", "2026-03-01")
	ana.findsOnHub("", "websocket", "--agent", "codex")
	ben.findsOnHub("b-shop", "websocket", "--person", "me")
	ben.findsOnHub("a-shop", `websocket "idle connections"`)
	ben.findsOnHub("note", "heartbeat")
	ana.findsOnHub("", "errand")
	for _, query := range []string{"ProxyReadTimeout", "ECONNRESET", "zurich", "結果", `deploy's\zone ' & !( :*  deploy`} {
		ben.findsOnHub("a-shop", query)
	}
	ben.findsOnHub("", "???")
	equal(ben, "where it is", ben.hubHits("proxy")[0].OnlyOnHub, "folder:/w/shop")
	equal(ben, "sessions before following", ben.sqlite("SELECT group_concat(id) FROM sessions"), "b-shop")
	ben.lore("hub", "follow", "--all")
	equal(ben, "sessions", ben.sqlite("SELECT group_concat(id) FROM (SELECT id FROM sessions ORDER BY id)"), "a-shop,b-shop")
	equal(ben, "where it is once pulled", ben.hubHits("proxy")[0].OnlyOnHub, "")

	// A name is one member's, and only the owner manages them.
	cy := newHome(t)
	cy.fails("not a member", "hub", "join", d.url("cy"), "--as", "cy")
	d.permit("grant", "cy")
	cy.fails("another member is called Ana", "hub", "join", d.url("cy"), "--as", "Ana")
	cy.fails(`knows the role ben as "ben"`, "hub", "join", d.url("ben"), "--as", "cy")
	ben.fails("only the hub's owner", "hub", "grant", "ben", "--all")
	d.fails("has no role public", "hub", "grant", "public", "--at", d.url(pgtest.Owner))
	d.fails("revoke --all", "hub", "revoke", "ana", "shop", "--at", d.url(pgtest.Owner))

	// What is withdrawn is found no more. One who is revoked keeps what they had, and gets nothing more.
	ana.lore("hub", "unshare", "payroll")
	ana.findsOnHub("", "salary")
	d.permit("revoke", "ben", "shop")
	ben.findsOnHub("b-shop", "websocket")
	ben.lore("hub", "sync")
	d.permit("revoke", "ben")
	ben.fails("not a member", "hub", "sync")
	equal(ben, "sessions once revoked", ben.sqlite("SELECT count(*) FROM sessions"), "2")
	ana.findsOnHub("b-shop", "toolbar")
}

// A word that thousands of passages have is not looked up alone, and must be found all the same.
func TestCommonWordsAreFoundOnAHub(t *testing.T) {
	t.Parallel()
	d := openDatabase(t)
	session := func(id, prompt string, turns int) string {
		return "session " + id + " /w/shop main claude-sonnet-4-6 2026-03-01T10:00:00Z\n" + strings.Repeat("user "+prompt+"\nreply Done.\n", turns)
	}
	ana := d.member("ana", session("widgets", "Polish the widget", 3100)+session("gadgets", "Polish the gadget", 3100)+session("both", "Join the widget to the gadget", 1))
	ana.lore("hub", "share", "--all", "--yes")
	d.check(d.Exec(t.Context(), hubName, "ANALYZE"))
	ana.findsOnHub("both", "widget gadget", "--limit", "1")
	ana.findsOnHub("gadgets", "polish gadget", "--limit", "1")
	equal(ana, "hits for a word that nearly all have", len(ana.hubHits("polish", "--limit", "1")), 1)
}

func TestRetrievalQualityOnAHub(t *testing.T) {
	t.Parallel()
	d, h := openDatabase(t), historyHome(t)
	h.env = []string{"LORE_MODEL=" + realModel(t)}
	h.lore("hub", "join", d.url("ana"), "--as", "ana", "--follow", "none")
	h.lore("hub", "share", "--all", "--yes")
	d.check(d.Exec(t.Context(), hubName, "ANALYZE"))
	// The passages are embedded, and searched, from a home that has none of them, and so has nothing else to embed.
	searcher := newHome(t)
	searcher.env = h.env
	searcher.lore("embed")
	searcher.run("cp", h.path(".claude/lore/hub.json"), ".claude/lore")
	searcher.lore("hub", "sync")
	wrapper := searcher.path("lore-on-hub")
	script := fmt.Sprintf("#!/bin/sh\n[ \"$1\" = search ] || exit 0\nshift\nexec %q search --hub \"$@\"\n", binary)
	h.check(os.WriteFile(wrapper, []byte(script), 0o700))
	score := func(mode string) string {
		return searcher.python(shared(t, "tools/history_eval.py"), wrapper, searcher.dir, shared(t, "history/questions.json"), "--mode", mode)
	}
	h.expectScores("keyword", scores{
		"asked": {"hit@1": 56.7, "hit@5": 79.1, "answer@3": 32.1, "weak": 4.5}, "vague": {"hit@5": 56.0}, "commit": {"hit@1": 44.4}, "absent": {"weak": 65.0},
	}, score("keyword"))
	h.expectScores("hybrid", scores{
		"asked": {"hit@1": 62.7, "hit@5": 88.1, "answer@3": 38.8, "weak": 4.5}, "vague": {"hit@5": 72.0}, "commit": {"hit@1": 50.5}, "absent": {"weak": 70.0},
	}, score("hybrid"))
}
