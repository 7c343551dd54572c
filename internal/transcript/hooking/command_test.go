package hooking

import "testing"

func TestACommandSuitsItsShell(t *testing.T) {
	for _, c := range []struct {
		program     string
		isOnWindows bool
		want        string
	}{
		{"/my tools/lore", false, "LORE_HOME='/a b' '/my tools/lore' hook || true"},
		{`C:\Users\zoe\go\bin\lore.exe`, true, "C:/Users/zoe/go/bin/lore.exe hook"},
		{`C:\Users\Zoe O'Neil\lore.exe`, true, `& 'C:\Users\Zoe O''Neil\lore.exe' hook`},
		{`\\server\tools\lore.exe`, true, `& '\\server\tools\lore.exe' hook`},
	} {
		command := Command{Program: c.program, Args: []string{"hook"}, Env: map[string]string{"LORE_HOME": "/a b"}, IsOnWindows: c.isOnWindows}
		if got := command.Line(); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
