package intent_test

import (
	"testing"

	"lore/internal/text/intent"
)

func TestRationale(t *testing.T) {
	const code = "pool.SetMaxIdle(cfg.IdleLimit)"
	const cause = "The pool keeps idle connections for ever, so `SetMaxIdle` must be given `IdleLimit`."
	for _, c := range []struct {
		name     string
		messages []string
		want     string
	}{
		{"narration is no reason", []string{"Now update the pool:"}, ""},
		{"an earlier message explains", []string{"Now update the pool:", "Let me read the config first. " + cause}, cause},
		{"a summary's item about this code", []string{"Next:", "- The cache is cold because nothing warms it.\n- " + cause}, cause},
		{"an earlier cause of something else", []string{"Next:", "The cache is cold because nothing warms it."}, ""},
		{"a lead-in to a list", []string{"Now I'll implement the fix. The changes needed are:"}, ""},
		{"a cause that led straight to it", []string{"Sockets leak because nothing closes them."}, "Sockets leak because nothing closes them."},
	} {
		var said []intent.Said
		for i, text := range c.messages {
			said = append(said, intent.Said{Text: text, LedToIt: i == 0})
		}
		if got, _ := intent.Rationale(said, code); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
