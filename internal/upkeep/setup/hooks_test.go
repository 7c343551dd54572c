package setup

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lore/internal/system/config"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// withHooks adds Codex's entries to a file with a text. It returns what reads the file, and what takes them out again.
func withHooks(t *testing.T, text string) (path string, read func() string, remove func()) {
	p, r, j := peerNamed("codex"), &registration{}, &job{cfg: &config.Config{StateDir: t.TempDir()}}
	p.Entries.File = filepath.Join(t.TempDir(), "hooks.json")
	must(t, os.WriteFile(p.Entries.File, []byte(text), 0o600))
	must(t, j.putEntries(p, r, true))
	if hooks, err := j.hooksOf(p, r); err != nil || hooks.isMissing || !hooks.isOurs || !hooks.isCurrent {
		t.Errorf("after adding to %q, the hooks are %+v (%v)", text, hooks, err)
	}
	return p.Entries.File, func() string {
		data, err := os.ReadFile(p.Entries.File)
		must(t, err)
		return string(data)
	}, func() { must(t, j.removeHooks(p, r)) }
}

func TestRemovingHooksRestoresTheText(t *testing.T) {
	for _, text := range []string{
		"{}", `{"a":1}`, `{"hooks": {}}`, `{"hooks":{"Stop":[]}}`, `{"hooks":{"Stop":[{"hooks":[]}],"Other":[]}}`,
		"{\r\n\t\"hooks\": {\r\n\t\t\"Stop\": [\r\n\t\t\t{} // mine\r\n\t\t]\r\n\t}\r\n}\r\n", "{\"hooks\": {\"Stop\": [ // none\n], \"SessionEnd\": [{},],},}",
	} {
		_, read, remove := withHooks(t, text)
		if added := read(); json.Valid([]byte(text)) && !json.Valid([]byte(added)) {
			t.Errorf("adding to %q gave %s", text, added)
		}
		if remove(); read() != text {
			t.Errorf("%q came back as %q", text, read())
		}
	}
}

func TestTheUsersHooksKeepTheirPlaces(t *testing.T) {
	type hooks struct{ Hooks map[string][]json.RawMessage }
	path, read, remove := withHooks(t, `{"hooks":{"Stop":[{"name":"earlier"}]}}`)
	var file hooks
	must(t, json.Unmarshal([]byte(read()), &file))
	file.Hooks["Stop"] = append(file.Hooks["Stop"], []byte(`{"name":"later"}`))
	rewritten, err := json.Marshal(file.Hooks)
	must(t, err)
	must(t, os.WriteFile(path, []byte(`{"hooks":`+string(rewritten)+"}"), 0o600))
	if remove(); read() != `{"hooks":{"Stop":[{"name":"earlier"},{"hooks": []},{"name":"later"}]}}` {
		t.Error(read())
	}
}

func TestWithoutTheLauncherThePluginNamesTheBinary(t *testing.T) {
	for _, name := range []string{"plugin/hooks/hooks.json", "plugin/.mcp.json"} {
		data, err := pluginFile(name, `C:\Users\Zoë Li\lore.exe`, false)
		if err != nil || !json.Valid(data) || strings.Contains(string(data), "bin/lore") || !strings.Contains(string(data), `"command": "C:\\Users\\Zoë Li\\lore.exe"`) {
			t.Errorf("%s is %s (%v)", name, data, err)
		}
	}
}
