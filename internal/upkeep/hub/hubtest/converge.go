package hubtest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"lore/internal/index/archive"
	"lore/internal/index/dismissal"
	"lore/internal/index/note"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/upkeep/forget"
	"lore/internal/upkeep/hub"
)

// A Site is a hub that was empty, with the ways in which it may let its members down.
type Site interface {
	// PlaceFor says where a machine of ana's or ben's finds it.
	PlaceFor(person, machine string) string

	// SetAway makes it unreachable, or reachable again.
	SetAway(isAway bool)

	// Carry moves some of what machines have written towards the others, or with no random source all of it.
	Carry(random *rand.Rand)
}

// A session is what a transcript has been given, and so what every machine should have.
type session struct {
	id, dir string
	on      *machine
	texts   []string
	tokens  int
	call    string // that awaits its result

	forgottenOn map[*machine]bool
	isWithdrawn bool
}

type simulation struct {
	*testing.T
	random   *rand.Rand
	site     Site
	machines []*machine
	isAway   bool
	words    int

	sessions []*session
	isLive   map[string]bool // the values of notes that nobody who saw them has changed or deleted
}

const sharedDir, privateDir = "/w/shop", "/w/private"

// Converge has three machines work, forget and sync in an order that a seed picks, while syncs are killed
// and the hub comes and goes. In the end all must agree, with nothing lost or doubled.
func Converge(t *testing.T, site Site, seed uint64, steps int) {
	s := &simulation{T: t, random: rand.New(rand.NewPCG(seed, 25)), site: site, isLive: map[string]bool{}}
	for _, who := range [][2]string{{"ana", "laptop"}, {"ana", "server"}, {"ben", "desk"}} {
		m := newMachine(t, who[0], who[1], site.PlaceFor(who[0], who[1]))
		s.machines = append(s.machines, m)
		s.append(s.begin(m, privateDir))
		s.append(s.begin(m, sharedDir))
		m.index()
		must(t, m.SetShared(t.Context(), hub.Target{Filter: scope.Filter{Project: "shop"}}, true))
	}
	for range steps {
		s.step(s.machines[s.random.IntN(len(s.machines))])
	}
	site.SetAway(false)
	s.settle()
	for _, m := range s.machines {
		s.checkHistory(m)
	}
	s.checkNotes()
}

func (s *simulation) word() string {
	s.words++
	return "word" + strconv.Itoa(s.words)
}

func (s *simulation) step(m *machine) {
	switch n := s.random.IntN(100); {
	case n < 6:
		s.append(s.begin(m, sharedDir))
	case n < 32:
		s.append(s.sessions[s.random.IntN(len(s.sessions))])
	case n < 36:
		s.forget(m)
	case n < 54:
		s.editNote(m)
	case n < 58:
		s.dismiss(m)
	case n < 62 || n < 72 && s.isAway:
		s.isAway = !s.isAway
		s.site.SetAway(s.isAway)
	default:
		s.sync(m)
	}
}

func (s *simulation) sync(m *machine) {
	m.index()
	var err error
	if s.random.IntN(3) == 0 {
		err = m.syncAndDie(s.random)
	} else {
		_, err = m.Sync(s.Context())
	}
	if (err != nil) != s.isAway {
		s.Fatalf("a sync gave %v, and the hub's being away is %v", err, s.isAway)
	}
	if !s.isAway {
		s.site.Carry(s.random)
	}
}

func (s *simulation) begin(m *machine, dir string) *session {
	begun := &session{id: "s-" + s.word(), dir: dir, on: m, forgottenOn: map[*machine]bool{}}
	s.sessions = append(s.sessions, begun)
	return begun
}

// append adds a turn, a call or that call's result, and so changes a row that may have been sent.
func (s *simulation) append(to *session) {
	word := s.word()
	at := time.Date(2026, 3, 1, 0, s.words, 0, 0, time.UTC).Format(time.RFC3339)
	write := func(kind, message string) {
		to.on.write(to.id, `{"type":%q,"uuid":"%[1]s-%s","sessionId":%q,"cwd":%q,"timestamp":%q,"message":%s}`, kind, word, to.id, to.dir, at, message)
	}
	respond := func(block string) {
		write("assistant", fmt.Sprintf(`{"id":%q,"model":"claude-sonnet-4-6","content":[%s],"usage":{"output_tokens":%d}}`, word, block, s.words))
		to.tokens += s.words
	}
	switch {
	case to.call != "":
		write("user", fmt.Sprintf(`{"content":[{"type":"tool_result","tool_use_id":%q,"content":%q}]}`, to.call, word))
		to.texts[len(to.texts)-1], to.call = "echo "+to.call+word, ""
	case len(to.texts) > 0 && s.random.IntN(3) == 0:
		respond(fmt.Sprintf(`{"type":"tool_use","id":%q,"name":"Bash","input":{"command":"echo %[1]s"}}`, word))
		to.texts, to.call = append(to.texts, "echo "+word), word
	default:
		reply := "did " + word + strings.Repeat(" and more", 40_000*(s.random.IntN(12)/11)) // now and then enough for several parcels
		write("user", fmt.Sprintf(`{"content":"do %s"}`, word))
		respond(fmt.Sprintf(`{"type":"text","text":%q}`, reply))
		to.texts = append(to.texts, "do "+word, reply[:min(len(reply), 40)])
	}
}

// forget takes any session that the machine has. It leaves the hub only if it is that person's.
func (s *simulation) forget(m *machine) {
	m.index()
	chosen := s.sessions[s.random.IntN(len(s.sessions))]
	if len(m.column("SELECT id FROM sessions WHERE id = ?", chosen.id)) == 0 {
		return
	}
	must(s.T, m.Forget(s.Context(), []archive.Key{{Agent: "claude", Session: chosen.id}}))
	must(s.T, forget.Finish(s.Context(), m.Store))
	chosen.forgottenOn[m] = true
	chosen.isWithdrawn = chosen.isWithdrawn || m.person == chosen.on.person
}

func (s *simulation) editNote(m *machine) {
	own := m.column("SELECT id FROM notes WHERE uuid NOT LIKE 'hub/%'")
	must(s.T, note.Edit(m.Store, func(book *note.Book) error {
		// A home in the text makes each machine's copy differ from the author's.
		word, now := s.word(), time.Unix(int64(1_800_000_000+s.random.IntN(3)), 0)
		text := word + " in " + m.home + "/shop"
		if len(own) == 0 || s.random.IntN(4) == 0 {
			s.isLive[word] = true
			return book.Add(&note.Note{Title: text, ProjectName: "shop", ProjectPath: sharedDir}, now)
		}
		id, _ := strconv.ParseInt(own[s.random.IntN(len(own))], 10, 64)
		action := s.random.IntN(5)
		_, err := book.Update(id, now, func(n *note.Note) {
			if action < 3 {
				delete(s.isLive, firstWord(n.Title))
				n.Title = text
			}
			if action == 0 || action >= 3 {
				delete(s.isLive, firstWord(string(n.Body)))
				n.Body = note.Optional(text)
			}
		})
		if s.isLive[word] = action > 0; action == 0 && err == nil {
			return book.Delete(id, now)
		}
		return err
	}))
}

func firstWord(text string) string {
	word, _, _ := strings.Cut(text, " ")
	return word
}

func (s *simulation) dismiss(m *machine) {
	id := fmt.Sprint(m.person, s.random.IntN(2))
	must(s.T, m.Store.Write(func(tx *store.Tx) error {
		if s.random.IntN(3) == 0 {
			return dismissal.Remove(tx, id)
		}
		return dismissal.Add(tx, id)
	}))
}

// settle syncs until nothing more moves, which must be soon.
func (s *simulation) settle() {
	const enough = 10
	for range enough {
		isQuiet := true
		for _, m := range s.machines {
			s.site.Carry(nil)
			m.index()
			report, err := m.Sync(s.Context())
			must(s.T, err)
			if len(report.Problems) > 0 {
				s.Fatal(report.Problems)
			}
			isQuiet = isQuiet && report.Sent.Bytes+report.Received.Bytes == 0 && report.Withdrawn+report.Removed+report.Waiting == 0
		}
		if isQuiet {
			return
		}
	}
	s.Fatal("the machines never stop syncing")
}

func (s *simulation) same(what string, got, want []string) {
	s.Helper()
	if !slices.Equal(got, want) {
		s.Errorf("%s:\ngot  %q\nwant %q", what, got, want)
	}
}

func (s *simulation) checkHistory(m *machine) {
	var sessions []string
	for _, one := range s.sessions {
		if one.forgottenOn[m] || one.on != m && (one.isWithdrawn || one.dir == privateDir) {
			continue
		}
		sessions = append(sessions, fmt.Sprint(one.id, " ", one.on.person, " ", one.on.name, " ", path.Base(one.dir), " ", len(one.texts), " ", one.tokens))
		s.same(m.name+" has of "+one.id, m.column("SELECT substr(text || output, 1, 40) FROM messages WHERE session_id = ? ORDER BY timestamp, type", one.id), one.texts)
	}
	slices.Sort(sessions)
	s.same(m.name+"'s sessions", m.column(`SELECT concat_ws(' ', id, person, machine, project_name, message_count,
		(SELECT sum(output_tokens) FROM responses WHERE session_id = id)) FROM sessions ORDER BY 1`), sessions)
}

func (s *simulation) checkNotes() {
	laptop, server, desk := s.machines[0], s.machines[1], s.machines[2]
	const words = `SELECT substr(title, 1, instr(title, ' ')) || coalesce(substr(body, 1, instr(body, ' ')), '') FROM notes WHERE `
	const own, copied = words + "uuid NOT LIKE 'hub/%' ORDER BY 1", words + "uuid LIKE 'hub/%' ORDER BY 1"
	s.same("ana's notes on the server", server.column(own), laptop.column(own))
	s.same("ana's notes as ben has them", desk.column(copied), laptop.column(own))
	s.same("ben's notes on the laptop", laptop.column(copied), desk.column(own))
	s.same("ben's notes on the server", server.column(copied), desk.column(own))
	kept := strings.Fields(strings.Join(slices.Concat(laptop.column(own), desk.column(own)), ""))
	for _, word := range slices.Sorted(maps.Keys(s.isLive)) {
		if s.isLive[word] && !slices.Contains(kept, word) {
			s.Errorf("the edit %s was lost", word)
		}
	}
	const dismissed = "SELECT dead_end FROM dismissal WHERE dead_end LIKE ? ORDER BY 1"
	s.same("ana's dismissals on the server", server.column(dismissed, "%"), laptop.column(dismissed, "ana%"))
	s.same("ana's dismissals on ben's machine", desk.column(dismissed, "ana%"), nil)
}
