package hook

import (
	"encoding/json"
	"fmt"

	"lore/internal/frontend/recall"
	"lore/internal/service/tally"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/system/logfile"
	"lore/internal/text/failure"
	"lore/internal/text/verdict"
	"lore/internal/text/visible"
	"lore/internal/transcript"
	"lore/internal/transcript/claude"
)

// toolFailed follows a call that the client takes for failed.
func (c *call) toolFailed() {
	if !c.IsInterrupt && !claude.IsRefusal(c.Error) {
		c.judgeCall(transcript.Failed, c.Error)
	}
}

// toolEnded follows a command that exited with 0, which a pipe does after any failure.
func (c *call) toolEnded() {
	var response struct {
		Stdout, Stderr string
		Interrupted    bool
	}
	if c.Tool == "Bash" && json.Unmarshal(c.Response, &response) == nil && !response.Interrupted {
		c.judgeCall(transcript.Succeeded, response.Stdout+"\n"+response.Stderr)
	}
}

// judgeCall logs a failure, and offers a fix. The index gets it from the transcript, which has it only later.
func (c *call) judgeCall(outcome transcript.Outcome, output string) {
	const end = 32 << 10
	if len(output) > 2*end {
		output = output[:end] + "\n" + output[len(output)-end:]
	}
	m := transcript.Message{Type: transcript.Tool, Call: transcript.Call{Name: c.Tool, Outcome: outcome, Output: visible.StripColours(output)}}
	if c.Tool == "Bash" {
		var input struct{ Command string }
		_ = json.Unmarshal(c.Input, &input) // without its command, only a telling error is recalled
		m.Text, m.Call.Action = input.Command, transcript.Shell
	}
	if !c.config.IsOn(config.Mistakes) || !verdict.Of(&m).Failed() || c.config.IgnoresDir(c.Dir) || c.isForgotten() {
		return
	}
	logfile.Add(c.config.StateDir, "info", c.Name, fmt.Sprintf("%s failed in session %s: %s", c.Tool, c.Session, failure.Headline(m.Call.Output)))
	if c.Tool == "Bash" && c.config.IsOn(config.Recall) {
		c.readStore(func(tx *store.Tx) error {
			text, id, err := recall.Fix(tx, c.Dir, m.Text, m.Call.Output)
			c.tellOnce(tally.OfFixes, text, id)
			return err
		})
	}
	if c.config.IsOn(config.Ingest) { // so that a long session's own fixes come to be known
		c.check(c.peek().IndexSoon(workerRest))
	}
}
