package hook

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"lore/internal/system/config"
	"lore/internal/text/failure"
	"lore/internal/transcript/agents"
)

// FuzzPayload stops short of the handlers, which would act on whatever paths it names.
func FuzzPayload(f *testing.F) {
	for _, seed := range []string{
		`{"hook_event_name":"PreToolUse","session_id":"../../x","cwd":"/p","tool_name":"Edit","tool_input":{"file_path":"a","old_string":"b","new_string":"c"}}`,
		`{"hook_event_name":"PreToolUse","tool_name":"MultiEdit","tool_input":{"file_path":"a","edits":[{"old_string":"b"},7]}}`,
		`{"hook_event_name":"PostToolUseFailure","tool_name":"Bash","error":"Exit code 1\npanic: x","agent_type":null}`, `[]`, ``,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, payload []byte) {
		for _, agent := range agents.Adapters(&config.Config{}) {
			c := &call{config: &config.Config{StateDir: "state"}, getenv: func(string) string { return "" }}
			if c.hear(agent.Name(), bytes.NewReader(payload)) != nil {
				continue
			}
			if mark := c.markPath(c.Session, c.Call.Call.Name); c.Dir == "" || filepath.Dir(mark) != c.marksDir() {
				t.Errorf("the event %q in %q leaves its mark at %s", c.Name, c.Dir, mark)
			}
			if headline := failure.Headline(c.Call.Call.Output); strings.Contains(headline, "\n") {
				t.Errorf("%q would be two lines of the log", headline)
			}
		}
	})
}
