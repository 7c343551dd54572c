package codex

import (
	"cmp"
	"strconv"
	"strings"

	"lore/internal/transcript"
	"lore/internal/transcript/loose"
)

// A result is a tool's output without the header that Codex puts before it.
type result struct {
	output  string
	exit    *int
	running string // the process or cell that goes on
	failed  bool
}

var (
	hasHeader   = loose.Pattern(`^(Command: |Chunk ID: |Exit code: |Wall time|Script )`)
	exitLine    = loose.Pattern(`(?m)^(?:Exit code:|Process exited with code) (-?\d+)$`)
	runningLine = loose.Pattern(`(?m)^(?:Process|Script) running with (session|cell) ID (\S+)$`)
	refusal     = loose.Pattern(`^(aborted|(exec command|patch) rejected|user (rejected|cancelled)|[^\n]{0,200}rejected by user)`)
	toolError   = loose.Pattern(`^([\w ]{1,30} failed\b|failed (to|in) |execution error|unsupported call|tool call error|err: )`)
)

func parseResult(content texts) result {
	text := strings.Join(content, "")
	res := result{output: text}
	if strings.HasPrefix(text, `{"output":`) {
		wrapped := lenient[struct {
			Output   string `json:"output"`
			Metadata struct {
				ExitCode *int `json:"exit_code"`
			} `json:"metadata"`
		}]([]byte(text))
		if wrapped.Metadata.ExitCode != nil {
			return result{output: wrapped.Output, exit: wrapped.Metadata.ExitCode}
		}
	}
	header, output, ok := strings.Cut(text, "\nOutput:")
	if !ok || !hasHeader().MatchString(header) {
		res.failed = toolError().MatchString(text)
		return res
	}
	res.output, res.failed = strings.TrimPrefix(output, "\n"), strings.HasPrefix(header, "Script failed")
	if match := runningLine().FindStringSubmatch(header); match != nil {
		res.running = match[1] + " " + match[2]
	}
	if match := exitLine().FindStringSubmatch(header); match != nil {
		res.exit = lenient[*int]([]byte(match[1]))
	}
	if strings.HasPrefix(header, "Script ") {
		res.unwrapPrinted(content)
	}
	return res
}

// unwrapPrinted reads the results that a script printed whole, as JSON, one to a block.
func (res *result) unwrapPrinted(content texts) {
	for _, text := range content {
		printed := lenient[struct {
			Output   *string `json:"output"`
			ExitCode *int    `json:"exit_code"`
		}]([]byte(text))
		if printed.Output != nil {
			res.output = strings.Replace(res.output, text, *printed.Output, 1)
		}
		if res.exit == nil || *res.exit == 0 {
			res.exit = cmp.Or(printed.ExitCode, res.exit)
		}
	}
}

func (res result) applyTo(call *transcript.Call) {
	call.Output, call.Outcome = strings.TrimRight(res.output, "\n"), transcript.Succeeded
	switch {
	case res.exit == nil && refusal().MatchString(res.output):
		call.Outcome = transcript.Refused
	case res.failed:
		call.Outcome = transcript.Failed
	case res.running != "":
		call.Outcome = transcript.Started
	case res.exit != nil && *res.exit != 0:
		call.Outcome = transcript.Failed
		if call.Action == transcript.Shell {
			call.Output = strings.TrimSpace("Exit code " + strconv.Itoa(*res.exit) + "\n" + call.Output)
		}
	case res.exit == nil && call.Action == transcript.Shell && call.Name == scriptTool:
		call.Outcome = transcript.Started // a script completes whatever becomes of its commands
	}
	if call.Action == transcript.Delegate {
		call.Spawned = lenient[struct {
			ID string `json:"agent_id"`
		}]([]byte(res.output)).ID
	}
}
