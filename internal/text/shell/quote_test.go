package shell

import (
	"os/exec"
	"testing"
)

func TestAShellReadsHiddenCharactersBack(t *testing.T) {
	const folder = "\u202ea it's\u200b$(x)\U000e0041"
	for _, name := range []string{"sh", "bash", "zsh"} {
		t.Run(name, func(t *testing.T) {
			if _, err := exec.LookPath(name); err != nil {
				t.Skip(err)
			}
			got, err := exec.Command(name, "-c", "printf %s "+Quote(folder)).Output()
			if err != nil || string(got) != folder {
				t.Errorf("%s gives %+q, %v", Quote(folder), got, err)
			}
		})
	}
}

func TestPowerShellIsGivenHiddenCharactersByNumber(t *testing.T) {
	const want = `('C:\it''s' + [char]0x202e + 'a' + [char]0xdb40 + '' + [char]0xdc41 + '')`
	if got := QuoteForPowerShell("C:\\it's\u202ea\U000e0041"); got != want {
		t.Errorf("got %s", got)
	}
}
