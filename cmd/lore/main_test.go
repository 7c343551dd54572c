package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/ncruces/go-sqlite3"
	"github.com/rogpeppe/go-internal/testscript"

	"lore/internal/embed/embedtest"
	"lore/internal/store"
	"lore/internal/system/safefile"
	"lore/internal/upkeep/daemon"
	"lore/internal/upkeep/demo"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"lore": main}) }

// TestScripts runs testdata/*.txtar. Each has an empty environment and its own HOME,
// which is its $WORK; $P is the projects folder there and $L is lore's.
func TestScripts(t *testing.T) { testscript.Run(t, scriptParams(t)) }

func scriptParams(t *testing.T) testscript.Params {
	hub := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(hub.Close)
	return testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("USERPROFILE", "") // so that Windows goes by HOME too
			env.Setenv("TZ", "UTC")
			env.Defer(func() { _, _ = daemon.Stop(context.Background(), filepath.Join(env.WorkDir, ".claude", "lore")) })
			env.Setenv("HF_ENDPOINT", hub.URL)
			env.Setenv("P", filepath.Join(env.WorkDir, ".claude", "projects"))
			env.Setenv("L", filepath.Join(env.WorkDir, ".claude", "lore"))
			for _, role := range []string{"AUTHOR", "COMMITTER"} {
				env.Setenv("GIT_"+role+"_NAME", "lore")
				env.Setenv("GIT_"+role+"_EMAIL", "lore@example.com")
			}
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			env.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(env.WorkDir))
			return nil
		},
		Condition: func(name string) (bool, error) {
			switch name {
			case "root":
				return os.Geteuid() == 0, nil
			case "agents":
				return hasRealAgent(), nil
			}
			return false, fmt.Errorf("unknown condition %q", name)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"history": history, "append": appendFile, "expand": expand, "json": checkJSON, "exits": exits, "sql": sql, "mode": mode,
			"spoil": spoil, "sweep": sweep, "olddb": oldDatabase, "together": together, "hook": hook, "settle": settle, "model": model, "recorded": recorded,
			"commit": commitAll, "blamed": blamed, "as": as, "unsealed": unsealed, "parcel": changeParcel,
		},
	}
}

// hasRealAgent reports whether setup would find a program on the PATH to register lore with.
func hasRealAgent() bool {
	return slices.ContainsFunc([]string{"claude", "codex", "copilot", "cursor", "cursor-agent", "gemini", "opencode", "pi", "qwen"}, func(program string) bool {
		_, err := exec.LookPath(program)
		return err == nil
	})
}

// history FILE writes the transcripts of a demo script.
func history(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(demo.Write(ts.Getenv("P"), ts.ReadFile(args[0]), time.Now()))
}

// model DIR SEED FILE makes up an embedding model, in which each line of FILE has words of one meaning.
func model(ts *testscript.TestScript, _ bool, args []string) {
	seed, err := strconv.ParseUint(args[1], 10, 64)
	var groups [][]string
	for line := range strings.Lines(ts.ReadFile(args[2])) {
		groups = append(groups, strings.Fields(line))
	}
	ts.Check(errors.Join(err, embedtest.New(seed, 0, groups...).Save(ts.MkAbs(args[0]))))
}

// recorded AGENT copies into the home what a real client wrote in a scripted conversation.
func recorded(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(ts.Getenv("HOME"), os.DirFS(filepath.Join("testdata", "recorded", args[0]))))
}

// spoil TABLE... overwrites the first page of each in the store, where "header" is the file's own.
func spoil(ts *testscript.TestScript, _ bool, args []string) {
	s, err := store.Open(ts.Getenv("L"))
	ts.Check(err)
	pages := make([]int64, len(args))
	ts.Check(s.Scrub()) // which moves pages, and empties the log
	for i, table := range args {
		ts.Check(s.Write(func(tx *store.Tx) (err error) {
			pages[i], err = store.Value[int64](tx, "SELECT rootpage - 1 FROM sqlite_schema WHERE name = ?", table)
			return err
		}))
	}
	ts.Check(s.Close())
	file, err := os.OpenFile(s.Path, os.O_WRONLY, 0)
	ts.Check(err)
	for _, page := range pages {
		_, err := file.WriteAt(bytes.Repeat([]byte{0xab}, store.PageSize), page*store.PageSize)
		ts.Check(err)
	}
	ts.Check(file.Close())
}

// sweep N writes a demo script, named sweep, of a session that reads N files.
func sweep(ts *testscript.TestScript, _ bool, args []string) {
	files, err := strconv.Atoi(args[0])
	ts.Check(err)
	script := []byte("session sweep /w/big main claude-sonnet-4-6 1h\n")
	for i := range files {
		script = fmt.Appendf(script, "read f%d.go\nok text\n", i)
	}
	ts.Check(os.WriteFile(ts.MkAbs("sweep"), script, 0o600))
}

// olddb PATH SQLFILE... makes a database as a killed program leaves it, with its rows in its log.
func oldDatabase(ts *testscript.TestScript, _ bool, args []string) {
	path, live := ts.MkAbs(args[0]), ts.MkAbs("live.db")
	conn, err := sqlite3.Open(live)
	ts.Check(errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700)))
	ts.Check(conn.Exec("PRAGMA journal_mode = wal"))
	for _, file := range args[1:] {
		ts.Check(conn.Exec(ts.ReadFile(file)))
	}
	ts.Check(errors.Join(safefile.Copy(live, path), safefile.Copy(live+"-wal", path+"-wal"), conn.Close(), os.Remove(live)))
}

// together N COMMAND... runs N processes at once, each with its number in place of @.
func together(ts *testscript.TestScript, _ bool, args []string) {
	count, err := strconv.Atoi(args[0])
	ts.Check(err)
	failures := make([]error, count)
	var all sync.WaitGroup
	for i := range count {
		cmd := exec.Command(args[1], strings.Split(strings.ReplaceAll(strings.Join(args[2:], "\n"), "@", strconv.Itoa(i)), "\n")...)
		cmd.Dir, cmd.Env = ts.MkAbs("."), []string{"HOME=" + ts.Getenv("HOME"), "PATH=" + ts.Getenv("PATH")}
		all.Go(func() {
			if out, err := cmd.CombinedOutput(); err != nil {
				failures[i] = fmt.Errorf("%w: %s", err, out)
			}
		})
	}
	all.Wait()
	ts.Check(errors.Join(failures...))
}

// hook EVENT KEY=VALUE... runs lore hook in the current folder, as the session "now". In a value, \n ends a line.
func hook(ts *testscript.TestScript, _ bool, args []string) {
	payload := map[string]any{"hook_event_name": args[0], "session_id": "now", "cwd": ts.MkAbs(".")}
	input := map[string]string{}
	for _, pair := range args[1:] {
		key, value, _ := strings.Cut(pair, "=")
		if value = strings.ReplaceAll(value, `\n`, "\n"); slices.Contains([]string{"command", "file_path", "old_string", "new_string", "content"}, key) {
			input[key], payload["tool_input"] = value, input
		} else {
			payload[key] = value
		}
	}
	data, err := json.Marshal(payload)
	ts.Check(err)
	ts.Check(ts.Exec("sh", "-c", `printf %s "$1" | lore hook`, "sh", string(data)))
}

// settle waits for the workers that were called.
func settle(ts *testscript.TestScript, _ bool, _ []string) { ts.Check(awaitWorker(ts.Getenv("L"))) }

func awaitWorker(stateDir string) error {
	dir := filepath.Join(stateDir, "worker")
	for start := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		if _, err := os.Stat(filepath.Join(dir, "pending")); err != nil {
			break
		}
		if time.Since(start) > time.Minute {
			return errors.New("no worker began")
		}
	}
	working := flock.New(filepath.Join(dir, "working.lock"))
	return errors.Join(working.Lock(), working.Close())
}

// append FILE TEXT adds to a file. TEXT may have Go escapes.
func appendFile(ts *testscript.TestScript, _ bool, args []string) {
	text, err := strconv.Unquote(`"` + strings.ReplaceAll(args[1], `"`, `\"`) + `"`)
	ts.Check(err)
	path := ts.MkAbs(args[0])
	old, _ := os.ReadFile(path)
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o700))
	ts.Check(os.WriteFile(path, append(old, text...), 0o600))
}

// expand FILE replaces $WORK, $FILLER (30 kB of words) and $KEY (a made-up key) in a file.
func expand(ts *testscript.TestScript, _ bool, args []string) {
	text := strings.NewReplacer("$WORK", filepath.ToSlash(ts.Getenv("WORK")), "$FILLER", strings.Repeat("lorem ipsum ", 2500), "$KEY", "ghp_"+strings.Repeat("Zq7", 12))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text.Replace(ts.ReadFile(args[0]))), 0o600))
}

// json PATH VALUE... checks the last output. In PATH, * stands for every item of a list.
func checkJSON(ts *testscript.TestScript, _ bool, args []string) {
	var root any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &root))
	values := []any{root}
	for key := range strings.SplitSeq(args[0], ".") {
		var next []any
		for _, value := range values {
			list, isList := value.([]any)
			object, _ := value.(map[string]any)
			member, isMember := object[key]
			switch i, err := strconv.Atoi(key); {
			case isList && key == "*":
				next = append(next, list...)
			case isList && err == nil && i < len(list):
				next = append(next, list[i])
			case isMember:
				next = append(next, member)
			default:
				ts.Fatalf("no %s in %v", key, value)
			}
		}
		values = next
	}
	got := make([]string, len(values))
	for i, value := range values {
		if got[i] = fmt.Sprint(value); value == nil {
			got[i] = "null"
		} else if number, ok := value.(float64); ok {
			got[i] = strings.TrimSuffix(strings.TrimRight(fmt.Sprintf("%.6f", number), "0"), ".")
		}
	}
	if !slices.EqualFunc(got, args[1:], func(a, b string) bool { return filepath.ToSlash(a) == filepath.ToSlash(b) }) {
		ts.Fatalf("%s is %q, want %q", args[0], got, args[1:])
	}
}

// exits CODE COMMAND... runs a command that must fail with that code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

// sql STATEMENT runs a statement on the store, and prints its first column.
func sql(ts *testscript.TestScript, _ bool, args []string) {
	s, err := store.Open(ts.Getenv("L"))
	ts.Check(err)
	ts.Check(errors.Join(s.Write(func(tx *store.Tx) error {
		values, err := store.Column[string](tx, args[0])
		fmt.Fprintln(ts.Stdout(), strings.Join(values, "\n"))
		return err
	}), s.Close()))
}

// mode OCTAL PATTERN checks the permissions of every file that matches. Windows has none of that kind.
func mode(ts *testscript.TestScript, _ bool, args []string) {
	paths, err := filepath.Glob(ts.MkAbs(args[1]))
	if ts.Check(err); len(paths) == 0 {
		ts.Fatalf("nothing matches %s", args[1])
	}
	for _, path := range paths {
		info, err := os.Stat(path)
		if ts.Check(err); fmt.Sprintf("%o", info.Mode().Perm()) != args[0] && runtime.GOOS != "windows" {
			ts.Fatalf("%s has mode %o", path, info.Mode().Perm())
		}
	}
}
