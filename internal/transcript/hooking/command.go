package hooking

import (
	_ "embed"
	"maps"
	"slices"
	"strings"

	"lore/internal/text/shell"
)

// A Command is how an agent runs lore's hook.
type Command struct {
	Program string            `json:"program"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env"` // the variables that place lore's folders

	IsOnWindows bool `json:"-"`
}

// Line returns the command for an agent that gives it to a shell.
func (c Command) Line() string {
	arguments := " " + strings.Join(c.Args, " ")
	switch {
	case c.NeedsPowerShell():
		return "& " + shell.QuoteForPowerShell(c.Program) + arguments
	case c.IsOnWindows: // the user's variables reach every program there
		return c.slashed() + arguments
	}
	var line strings.Builder
	for _, name := range slices.Sorted(maps.Keys(c.Env)) {
		line.WriteString(name + "=" + shell.Quote(c.Env[name]) + " ")
	}
	// Gemini CLI would take a program that has been deleted for a refusal of the prompt.
	return line.String() + shell.Quote(c.Program) + arguments + " || true"
}

func (c Command) slashed() string { return strings.ReplaceAll(c.Program, `\`, "/") }

// NeedsPowerShell reports whether the program's path must be quoted on Windows. No quoting suits all of
// cmd, Git Bash and PowerShell, and agents mostly use the last.
func (c Command) NeedsPowerShell() bool {
	_, afterDrive, _ := strings.Cut(c.slashed(), ":")
	return c.IsOnWindows && (afterDrive == "" || shell.Quote(afterDrive) != afterDrive)
}

//go:embed ask.ts
var askScript string

// Script returns a TypeScript file for an agent that loads one in place of running a command. Its body
// calls ask, which is in ask.ts, and gets the Context of a reply that [ScriptAnswer] words.
func (c Command) Script(body string) []byte {
	return []byte(strings.Replace(askScript, "declare const lore: Command;\n", "const lore: Command = "+string(Encode(c)), 1) + "\n" + body)
}

// ScriptAnswer is [Adapter.Answer] for an agent that loads a script.
func ScriptAnswer(r Reply) []byte {
	return Encode(struct {
		Context string `json:"context"`
	}{r.Context})
}
