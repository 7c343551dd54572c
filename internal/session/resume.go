package session

import (
	"fmt"
	"strings"

	"lore/internal/shell"
	"lore/internal/store"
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
func Resume(tx *store.Tx, prefix string, agents []transcript.Agent, goos string) (Resumption, error) {
	s, err := Find(tx, prefix)
	switch {
	case err != nil:
		return Resumption{}, err
	case s.Gone || s.Messages == 0:
		return Resumption{}, fmt.Errorf("the transcript of session %s is not on disk, so the agent cannot reopen it; read it with lore session show %[1]s", s.ShortID)
	}
	for _, agent := range agents {
		if agent.Name() == s.Agent {
			r := Resumption{SessionID: s.ID, Dir: s.Dir, Args: agent.ResumeCommand(s.ID)}
			r.Command = r.commandLine(goos)
			return r, nil
		}
	}
	return Resumption{}, fmt.Errorf("this lore cannot resume %s sessions", s.Agent)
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
