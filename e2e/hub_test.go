//go:build e2e

package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"lore/internal/upkeep/demo"
	"lore/internal/upkeep/hub"
	"lore/internal/upkeep/hub/depot"
	"lore/internal/upkeep/hub/hubtest"
	"lore/internal/upkeep/hub/hubtest/pgtest"
)

// A database is a hub on a server of its own, with the roles ana, ben and cy. Its home is the owner's.
type database struct {
	home
	*pgtest.Server
	isAway bool
}

const hubName = "lore"

func newDatabase(t *testing.T, settings ...string) *database {
	t.Helper()
	programs := needed(t, "LORE_POSTGRES", "the folder of PostgreSQL's programs, with pgvector")
	server, err := pgtest.Start(programs, filepath.Join(t.TempDir(), "data"), append(settings, "fsync=off")...)
	d := &database{home: newHome(t), Server: server}
	d.check(err)
	t.Cleanup(func() { d.SetAway(true) })
	d.check(d.Exec(t.Context(), "postgres", "CREATE DATABASE "+hubName, "CREATE ROLE ana LOGIN", "CREATE ROLE ben LOGIN", "CREATE ROLE cy LOGIN"))
	d.lore("hub", "init", d.url(pgtest.Owner))
	return d
}

func (d *database) url(role string) string { return d.URL(role, hubName) }

func (d *database) permit(verb string, args ...string) {
	d.Helper()
	d.lore(append([]string{"hub", verb, "--at", d.url(pgtest.Owner)}, args...)...)
}

// openDatabase is a hub on which ana and ben may read every project.
func openDatabase(t *testing.T) *database {
	d := newDatabase(t)
	d.permit("grant", "ana", "--all")
	d.permit("grant", "ben", "--all")
	return d
}

// member returns a home with the history of a demo script, which has joined.
func (d *database) member(name, script string, flags ...string) home {
	d.Helper()
	h := newHome(d.T)
	h.check(demo.Write(h.path(".claude/projects"), script, time.Now()))
	h.lore(append([]string{"hub", "join", d.url(name), "--as", name}, flags...)...)
	return h
}

func (d *database) PlaceFor(person, _ string) string { return d.url(person) }

func (*database) Carry(*rand.Rand) {}

func (d *database) SetAway(isAway bool) {
	if isAway && !d.isAway {
		d.check(d.Stop())
	} else if d.isAway && !isAway {
		d.check(d.Resume())
	}
	d.isAway = isAway
}

// fails runs lore, which must fail with an error that has a text.
func (h home) fails(want string, args ...string) {
	h.Helper()
	out, err := h.command(binary, args...).CombinedOutput()
	if err == nil || !strings.Contains(string(out), want) {
		h.Errorf("lore %q gave %v and %q, want an error with %q", args, err, out, want)
	}
}

func TestPostgresConforms(t *testing.T) {
	t.Parallel()
	d := openDatabase(t)
	hubtest.Conform(t, func(me depot.Machine) (depot.Depot, error) { return hub.OpenDepot(t.Context(), d.url(me.Person), me) })
}

func TestMachinesConvergeOnPostgres(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { hubtest.Converge(t, openDatabase(t), 100+seed, 150) })
	}
}

// The real history goes through each kind of hub while both ends are killed again and again.
func TestKilledSyncsLoseAndDoubleNothing(t *testing.T) {
	t.Parallel()
	d, ana := openDatabase(t), historyHome(t)
	folder := filepath.Join(t.TempDir(), "hub")
	const totals = "SELECT count(*), sum(output_tokens), sum(cache_read_tokens), count(DISTINCT session_id) FROM responses"
	ana.lore("index")
	for _, places := range [][2]string{{folder, folder}, {d.url("ana"), d.url("ben")}} {
		ben := newHome(t)
		ana.lore("hub", "join", places[0], "--as", "ana")
		ben.lore("hub", "join", places[1], "--as", "ben")
		var offer struct{ Messages int }
		ana.loreJSON(&offer, "hub", "share", "--all", "--dry-run")
		// This is what sharing writes, without the sync that would follow it.
		settings, err := os.ReadFile(ana.path(".claude/lore/hub.json"))
		ana.check(err)
		ana.check(os.WriteFile(ana.path(".claude/lore/hub.json"), []byte(strings.Replace(string(settings), `"all": false`, `"all": true`, 1)), 0o600))
		for life := 100 * time.Millisecond; life < 1500*time.Millisecond; life += life / 2 {
			ana.killAfter(life, "hub", "sync")
			ben.killAfter(life/2, "hub", "sync")
		}
		ana.lore("hub", "sync")
		ben.lore("hub", "sync")
		equal(ben, "messages", ben.sqlite("SELECT count(*) FROM placement WHERE seq >= 0"), fmt.Sprint(offer.Messages))
		equal(ben, "responses", ben.sqlite(totals), ana.sqlite(totals))
		equal(ben, "homes", ben.sqlite("SELECT count(*) FROM messages WHERE text || output GLOB '*/Users/dev[0-9]*'"), "0")
		ana.lore("hub", "leave", "--yes")
		ben.lore("hub", "sync")
		equal(ben, "messages after she left", ben.sqlite("SELECT count(*) FROM message"), "0")
	}
}

func TestVersionsThatCannotShareAHubSaySo(t *testing.T) {
	t.Parallel()
	d := openDatabase(t)
	ana := d.member("ana", "")
	ana.fails("not a hub yet", "hub", "grant", "ben", "--at", d.URL(pgtest.Owner, "postgres"))
	if again := d.lore("hub", "init", d.url(pgtest.Owner)); !strings.Contains(again, "up to date") {
		t.Errorf("a second init said %q", again)
	}
	d.check(d.Exec(t.Context(), hubName, "INSERT INTO lore.migration VALUES (2, 1)"))
	ana.lore("hub", "sync")
	d.check(d.Exec(t.Context(), hubName, "INSERT INTO lore.migration VALUES (3, 3)"))
	ana.fails("upgrade lore on this machine", "hub", "sync")
	d.fails("upgrade lore on this machine", "hub", "init", d.url(pgtest.Owner))
	d.check(d.Exec(t.Context(), hubName, "DELETE FROM lore.migration"))
	ana.fails("its owner upgrades it with lore hub init", "hub", "sync")
	d.SetAway(true)
	ana.fails("cannot connect", "hub", "sync")
	if status := ana.lore("status"); !strings.Contains(status, "cannot sync: cannot connect") {
		t.Errorf("status said %q", status)
	}
}

func TestAPasswordComesFromTheUsualPlacesAndIsNeverKept(t *testing.T) {
	t.Parallel()
	const password = "Vq7secretZx"
	d := openDatabase(t)
	d.check(d.Exec(t.Context(), hubName, "ALTER ROLE ana PASSWORD '"+password+"'"))
	d.check(os.WriteFile(filepath.Join(d.Data, "pg_hba.conf"), []byte("host all all 127.0.0.1/32 scram-sha-256\n"), 0o600))
	d.SetAway(true)
	d.SetAway(false)
	ana := newHome(t)
	ana.fails("~/.pgpass", "hub", "join", d.url("ana"), "--as", "ana")
	said, err := ana.command(binary, "hub", "join", d.url("ana:"+password), "--as", "ana").CombinedOutput()
	ana.check(err)
	ana.fails("~/.pgpass", "hub", "sync")
	ana.lore("index", "--background")
	withVariable := ana
	withVariable.env = []string{"PGPASSWORD=" + password}
	withVariable.lore("hub", "sync")
	kept := ana.run("sh", "-c", "cat .claude/lore/*.json .claude/lore/lore.db*; cat .claude/lore/*.log 2>/dev/null; true")
	if strings.Contains(string(said)+kept+ana.lore("hub", "status", "--json"), password) {
		t.Errorf("the password was shown or stored; joining said %q", said)
	}
	ana.check(os.WriteFile(ana.path(".pgpass"), []byte("127.0.0.1:*:*:ana:"+password+"\n"), 0o600))
	ana.lore("hub", "sync")
	ana.fails("sslrootcert", "hub", "grant", "ben", "--at", d.url("ana")+"?sslmode=verify-full")
}

func TestOneMembersFixIsHeardInAnothersSession(t *testing.T) {
	offline(t, shopScripts, func(c client) {
		d := openDatabase(c.T)
		// Two people take turns at one path, each with a Claude Code and a lore of their own.
		become := func(name string) {
			c.check(os.RemoveAll(c.path(".claude")))
			c.check(os.RemoveAll(c.path("shop/rate.txt")))
			c.exec("claude", "plugin", "marketplace", "add", repository(c.T))
			c.exec("claude", "plugin", "install", "lore@lore")
			c.exec("lore", "hub", "join", d.url(name), "--as", name, "--machine", "laptop")
		}
		become("ana")
		c.converse("Set up the quokka tariff")
		c.exec("lore", "hub", "share", ".", "--yes")

		// Nobody asks ben's lore to sync. The worker does, after the hooks of a first conversation.
		become("ben")
		c.converse("go and reconnoitre")
		second := c.converse("Now carry on please")
		if len(second) != 3 {
			c.Fatalf("the conversation made %d requests", len(second))
		}
		c.expect("the first request", second[0], "Other people's last sessions here", "by ana on laptop")
		_, found, _ := strings.Cut(second[1], `"tool_result"`)
		c.expect("the search's result", found, "quokka", "by ana on laptop")
		c.expect("the request after the failure", second[2], "in a session by ana on laptop", "It passed after:", "edited rate.txt")
	})
}

func TestTheHubsComposeFileKeepsToLoopback(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.env = []string{"POSTGRES_PASSWORD=made-up"}
	config := h.run(packager(t, "docker-compose"), "-f", filepath.Join(repository(t), "packaging", "hub", "compose.yaml"), "config")
	if !strings.Contains(config, "host_ip: 127.0.0.1") || !strings.Contains(config, "pgvector") {
		t.Errorf("it comes to:\n%s", config)
	}
}
