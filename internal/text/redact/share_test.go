package redact

import (
	"strings"
	"testing"
)

func FuzzSharing(f *testing.F) {
	f.Add("see", "/src/app.go and /root/x")
	f.Add(`cd C:\Users\Jo Smith\src; ls -I/home/al`, "")
	f.Add("https://example.com/home/page -home-al-src", "/a")
	f.Fuzz(func(t *testing.T, before, after string) {
		const name = "wombat"
		if strings.Contains(before+after, name) {
			return
		}
		for _, home := range []string{"/srv/people/" + name, "/home/" + name, "/Users/" + name, `C:\Users\` + name} {
			s := NewSharing("/srv/people/" + name)
			if shared := s.Text(before + " " + home + "/" + after); strings.Contains(shared, name) {
				t.Errorf("%s shows in %q", home, shared)
			}
		}
		s := NewSharing("")
		if shared := s.Text(before); s.HomePaths == 0 && shared != Text(before) {
			t.Errorf("it became %q, and no path was counted", shared)
		}
	})
}
