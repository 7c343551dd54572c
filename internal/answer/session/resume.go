package session

import (
	"cmp"
	"fmt"
	"strings"

	"lore/internal/text/shell"
	"lore/internal/transcript"
)

// A Resumption is how to reopen a session in its agent.
type Resumption struct {
	SessionID string   `json:"session_id"`
	Dir       string   `json:"cwd"`
	Args      []string `json:"argv"`
	Command   string   `json:"command"` // for a POSIX shell, or on Windows for PowerShell
}

// Resume returns the command that reopens a session, for the operating system goos.
func Resume(s Summary, agents []transcript.Agent, goos string) (Resumption, error) {
	if s.IsElsewhere {
		return Resumption{}, fmt.Errorf("session %s was run %s, so the agent cannot reopen it here; read it with lore session show %[1]s", s.ShortID, cmp.Or(s.Byline(), "elsewhere"))
	}
	if s.Gone || s.Messages == 0 {
		return Resumption{}, fmt.Errorf("the transcript of session %s is not on disk, so the agent cannot reopen it; read it with lore session show %[1]s", s.ShortID)
	}
	r := Resumption{SessionID: s.ID, Dir: s.Dir}
	if agent := transcript.AgentNamed(agents, s.Agent); agent != nil {
		r.Args = agent.ResumeCommand(s.ID)
	}
	if r.Args == nil {
		return r, fmt.Errorf("%s has no command that reopens a session; look for it in that agent's own history", s.Agent)
	}
	r.Command = r.commandLine(goos)
	return r, nil
}

func (r Resumption) commandLine(goos string) string {
	quote, enter := shell.Quote, "cd %s && %s"
	if goos == "windows" {
		quote, enter = shell.QuoteForPowerShell, "Set-Location -LiteralPath %s -ErrorAction Stop; %s"
	}
	quoted := make([]string, len(r.Args))
	for i, arg := range r.Args {
		quoted[i] = quote(arg)
	}
	command, dir := strings.Join(quoted, " "), r.Dir
	if dir == "" {
		return command
	}
	if strings.HasPrefix(dir, "-") {
		dir = "./" + dir
	}
	return fmt.Sprintf(enter, quote(dir), command)
}
