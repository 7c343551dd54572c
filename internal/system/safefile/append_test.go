package safefile

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAppendLineFollowsTheFile(t *testing.T) {
	for before, want := range map[string]string{
		"":                      "é\n",
		"a":                     "a\né\n",
		"a\r\n":                 "a\r\né\r\n",
		"\ufeffa\r\nb":          "\ufeffa\r\nb\r\né\r\n",
		"\xff\xfea\x00\n\x00":   "\xff\xfea\x00\n\x00\xe9\x00\n\x00",
		"\xfe\xff\x00a":         "\xfe\xff\x00a\x00\n\x00\xe9\x00\n",
		"é\nb":                  "é\nb",
		"caf\xe9 is Latin-1\n":  "",
		"\xff\xfea\x00\n\x00\n": "",
	} {
		dir := t.TempDir()
		path, link := filepath.Join(dir, "file"), filepath.Join(dir, "link")
		if err := os.WriteFile(path, []byte(before), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := os.Link(path, link); err != nil {
			t.Fatal(err)
		}
		isRefused := want == ""
		if isRefused {
			want = before
		}
		for range 2 {
			if err := AppendLine(link, "é"); (err != nil) != isRefused {
				t.Errorf("%q: the error is %v", before, err)
			}
		}
		if got, err := os.ReadFile(path); err != nil || string(got) != want {
			t.Errorf("%q became %q (%v), want %q", before, got, err, want)
		}
	}
}
