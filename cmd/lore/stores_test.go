package main

import (
	"archive/zip"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"lore/internal/embed/embedtest"
	"lore/internal/upkeep/demo"
)

// Each file in testdata/stores is a home as a release left it, with that release's answers. A later
// lore must open every one, and give those answers again. None is ever changed or removed.

var newStore = flag.String("write-store", "", "write testdata/stores/`NAME`.zip, after a format has changed")

type storedHome struct {
	*testing.T
	dir string
}

func (h storedHome) check(err error) {
	if h.Helper(); err != nil {
		h.Fatal(err)
	}
}

func (h storedHome) path(name string) string { return filepath.Join(h.dir, name) }

func (h storedHome) lore(args ...string) string {
	h.Helper()
	return h.loreReading("", args...)
}

func (h storedHome) loreReading(stdin string, args ...string) string {
	h.Helper()
	var stderr strings.Builder
	cmd := exec.Command("lore", args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = h.dir, strings.NewReader(stdin), &stderr
	cmd.Env = []string{"HOME=" + h.dir, "TZ=UTC", "PATH=" + os.Getenv("PATH"), "LORE_MODEL=" + h.path("model"), "LORE_VAULT=" + h.path("vault"), "GIT_CEILING_DIRECTORIES=" + filepath.Dir(h.dir)}
	out, err := cmd.Output()
	if err != nil {
		h.Fatalf("lore %q: %v\n%s", args, err, &stderr)
	}
	if runtime.GOOS == "windows" { // the paths were recorded on Linux
		escaped := strings.ReplaceAll(h.dir, `\`, `\\`)
		out = regexp.MustCompile(regexp.QuoteMeta(escaped)+`[^"]*`).ReplaceAllFunc(out, func(path []byte) []byte {
			return []byte("$HOME" + strings.ReplaceAll(string(path[len(escaped):]), `\\`, "/"))
		})
	}
	return strings.ReplaceAll(string(out), h.dir, "$HOME")
}

func (h storedHome) ask(question string) (answer any) {
	h.Helper()
	h.check(json.Unmarshal([]byte(h.lore(append(strings.Fields(question), "--json")...)), &answer))
	return answer
}

// answers are by the command's arguments. Those of history hold for an import of the export too.
type answers struct {
	History, Rest map[string]any
	Restored      string // the transcript of the session "swept"

	// Pulled hold for a new member of the hub in the folder "hub", from the second format on.
	Pulled map[string]any
}

// differences lists where got lacks or changes anything of want. Fields may be added.
func differences(where string, want, got any) (found []string) {
	switch want := want.(type) {
	case map[string]any:
		members, _ := got.(map[string]any)
		for key, value := range want {
			if !slices.Contains([]string{"score", "prices_as_of", "stale"}, key) {
				found = append(found, differences(where+"."+key, value, members[key])...)
			}
		}
		return found
	case []any:
		if items, _ := got.([]any); len(items) == len(want) {
			for i := range want {
				found = append(found, differences(fmt.Sprint(where, ".", i), want[i], items[i])...)
			}
			return found
		}
	default:
		if want == got {
			return nil
		}
	}
	return []string{fmt.Sprintf("%s was %.200v, and is %.200v", where, fmt.Sprint(want), fmt.Sprint(got))}
}

func (h storedHome) expect(answers map[string]any) {
	for question, want := range answers {
		for _, difference := range differences("lore "+question+": ", want, h.ask(question)) {
			h.Error(difference)
		}
	}
}

func TestTheStoresOfEarlierReleasesOpenWhole(t *testing.T) {
	if *newStore != "" {
		writeStore(storedHome{t, t.TempDir()}, filepath.Join("testdata", "stores", *newStore+".zip"))
	}
	stores, _ := filepath.Glob("testdata/stores/*.zip")
	if len(stores) == 0 {
		t.Fatal("there are none")
	}
	for _, path := range stores {
		t.Run(filepath.Base(path), func(t *testing.T) {
			h, empty := storedHome{t, t.TempDir()}, storedHome{t, t.TempDir()}
			files, err := zip.OpenReader(path)
			h.check(err)
			defer files.Close()
			h.check(os.CopyFS(h.dir, files))
			var want answers
			data, err := os.ReadFile(h.path("answers.json"))
			h.check(err)
			h.check(json.Unmarshal(data, &want))

			h.expect(want.History)
			h.expect(want.Rest)
			h.lore("index", "--rebuild") // which reads the archive
			h.expect(want.History)
			h.lore("session", "restore", "swept")
			restored, err := os.ReadFile(h.path(".claude/projects/-w-shop/swept.jsonl"))
			if h.check(err); string(restored) != want.Restored {
				t.Error("the restored transcript differs")
			}

			h.check(os.MkdirAll(empty.path(".claude/lore"), 0o700))
			h.check(os.Rename(h.path(".claude/lore/config.json"), empty.path(".claude/lore/config.json")))
			empty.lore("import", h.path("export"))
			empty.expect(want.History)

			if want.Pulled != nil {
				h.newMember("cyd").expect(want.Pulled)
			}
		})
	}
}

// newMember returns an empty home that has joined the hub in this one.
func (h storedHome) newMember(name string) storedHome {
	member := storedHome{h.T, h.TempDir()}
	member.lore("hub", "join", h.path("hub"), "--as", name, "--machine", "desk")
	member.lore("hub", "sync")
	return member
}

// addHub has a teammate share a session and a note, and returns what a new member is then told.
func addHub(h storedHome) map[string]any {
	ben := h.newMember("ben")
	h.check(demo.Write(ben.path(".claude/projects"), "session his /w/wiki main claude-opus-4-8 2026-03-05T10:00:00Z\nuser Add tags.\nreply Tags are added.\n", time.Time{}))
	ben.lore("remember", "decision: Tags are lower case.", "--project", "wiki")
	ben.lore("hub", "share", "wiki", "--yes")
	member, pulled := h.newMember("dee"), map[string]any{}
	for _, question := range []string{"session show his", "cost --person ben --session his", "search --mode keyword --kind note lower"} {
		pulled[question] = member.ask(question)
	}
	return pulled
}

const storedHistory = `session swept /w/shop fix/tax made-up-model 2026-03-01T10:00:00Z
title Round the tax per line
user Round the tax per line. Never use floats.
write tax.go
	package shop
	const rate = 19
ok
edit tax.go
	-const rate = 19
	+const rate = 0.19
ok
run go test ./...
fail Error: cannot use 0.19 as int
edit tax.go
	-const rate = 0.19
	+const rate = 19
ok
run go test ./...
ok ok shop
run git commit -am 'Round per line'
ok [fix/tax 1a2b3c4] Round per line
reply The levy is now rounded per line, 税.
session forgotten /w/shop main made-up-model 2026-03-02T10:00:00Z
user A private matter.
session one /w/blog main made-up-model 2026-03-03T10:00:00Z
user Add a feed. Always keep the commits small. Never push to main.
session two /w/blog-old main made-up-model 2026-03-04T10:00:00Z
user Add a sitemap. Always keep the commits small. Never push to main.
session three /w/blog main made-up-model 2026-03-05T10:00:00Z
user Add an archive. Always keep the commits small. Never push to main.
`

func writeStore(h storedHome, path string) {
	h.check(demo.Write(h.path(".claude/projects"), storedHistory, time.Time{}))
	for _, agent := range []string{"codex", "gemini", "opencode"} {
		h.check(os.CopyFS(h.dir, os.DirFS(filepath.Join("testdata", "recorded", agent))))
	}
	h.check(embedtest.New(1, 0, []string{"levy", "duty"}).Save(h.path("model")))
	h.check(os.MkdirAll(h.path(".claude/lore"), 0o700))
	h.check(os.WriteFile(h.path(".claude/lore/.loreignore"), []byte("scratch\n"), 0o600))
	h.check(os.WriteFile(h.path(".claude/lore/config.json"), []byte(`{"person": "ana", "machine": "laptop", "prompt_recall": false, "prices": [{"model": "made-up-model", "input": 3, "output": 15}]}`), 0o600))
	h.check(os.MkdirAll(h.path("vault/decisions"), 0o700))
	transcript, err := os.ReadFile(h.path(".claude/projects/-w-shop/swept.jsonl"))
	h.check(err)
	for _, command := range []string{
		"index --archive", "forget --session forgotten --yes", "remember decision: Prices are in cents. Floats drift. --tags money --project shop --session swept",
		"new decision --title Cents --project shop --body Integers.", "init", "create log", "write log Rounding is half-even --type decision --tags tax", "embed",
	} {
		h.lore(strings.Fields(command)...)
	}
	h.lore("dead-ends", "dismiss", h.ask("dead-ends").(map[string]any)["dead_ends"].([]any)[0].(map[string]any)["id"].(string))
	for i, rule := range h.ask("rules").(map[string]any)["rules"].([]any) {
		h.lore("rules", []string{"keep", "dismiss"}[i], rule.(map[string]any)["id"].(string))
	}
	h.lore("project", "merge", "blog-old", "blog")
	for _, folder := range []string{".claude/projects", ".codex", ".gemini", ".local"} {
		h.check(os.RemoveAll(h.path(folder)))
	}
	h.lore("export", "all", "--output", "export")

	a := answers{History: map[string]any{}, Rest: map[string]any{}, Restored: string(transcript), Pulled: addHub(h)}
	questions := []string{"session list", "remember list", "cost --session swept", "dead-ends --all", "graph commit 1a2b3c4", "how go", "search --mode keyword --kind message 税"}
	for _, s := range h.ask("session list").(map[string]any)["sessions"].([]any) {
		questions = append(questions, "session show --full "+s.(map[string]any)["session_id"].(string))
	}
	for _, question := range append(questions, "sql SELECT session_id, model, timestamp, input_tokens, output_tokens, cache_read_tokens FROM responses ORDER BY 1, 3, 4, 5") {
		if words := strings.SplitN(question, " ", 2); words[0] == "sql" {
			question = "sql " + strings.ReplaceAll(words[1], " ", "/**/")
		}
		a.History[question] = h.ask(question)
	}
	for _, question := range []string{
		"search --mode semantic --limit 1 duty", "search --mode keyword --kind vault integers", "show log", "file show tax.go", "forget --undo --dry-run --session forgotten",
		"rules --all", "blame tax.go",
	} {
		a.Rest[question] = h.ask(question)
	}
	data, err := json.MarshalIndent(a, "", " ")
	h.check(err)
	h.check(os.WriteFile(h.path("answers.json"), data, 0o600))
	h.check(os.MkdirAll(filepath.Dir(path), 0o777))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	h.check(err)
	archive := zip.NewWriter(file)
	h.check(archive.AddFS(os.DirFS(h.dir)))
	h.check(archive.Close())
	h.check(file.Close())
}
