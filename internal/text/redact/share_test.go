package redact

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestHomesInEverySpelling(t *testing.T) {
	for text, want := range map[string]string{
		`/home/ada/x /Users/bob. /var/home/cy /root/.ssh`:         `~/x ~. ~ ~/.ssh`,
		`C:\Users\Jo Smith\x c:/users/jo/x /mnt/c/Users/Jo Li/x`:  `~\x ~/x ~/x`,
		`"C:\\Users\\ada\\x" "\/home\/ada\/x" \u002fhome\u002fb`:  `"~\\x" "~\/x" ~`,
		`?p=%2Fhome%2Fada%2Fx file:///c%3A/Users/Jo%20Smith/x`:    `?p=~%2Fx file:///~/x`,
		`&#x2F;Users&#x2F;ada&#x2F;x /home/\_ada\_/x`:             `~&#x2F;x ~/x`,
		`p/-home-ada-app p/--Users-bob-app-- p/C--Users-cy-app`:   `p/~-app p/-~-app-- p/~-app`,
		"p/-Users-jo-smith-app p/Users-jo-smith\n/Users/jo.smith": "p/~-app p/~\n~",
		"a/home/ada/x ssh://h/home/ada (home/ada\n/home/ada":      "a~/x ssh://h~ (~\n~",
		`-I/home/a \n/home/b \t/home/c [1m/home/d x:/home/e`:      `-I~ \n~ \t~ [1m~ x:~`,
		`/srv/all/zoë k/x /srv/all/zo%C3%AB%20k/x`:                `~/x ~/x`,
		`"/srv/all/zo\u00eb k" p/-srv-all-zo--k-app /srv/all/z…`:  `"~" p/~-app ~`,
	} {
		s := NewSharing("/srv/all/zoë k")
		if got := s.Document(text, Lines); got != want || s.HomePaths != strings.Count(want, "~") {
			t.Errorf("%s\n got %s, counted as %d\nwant %s", text, got, s.HomePaths, want)
		}
	}
	const others = `https://e.test/home/page /srv/home/web home/index GET /users/42 /Users/Shared/x --home-dir my-home-page </root> /rootfs a/root/b /srv/all/zoë kim`
	if got := NewSharing("/srv/all/zoë k").Document(others, Lines); got != others {
		t.Errorf("it became %s", got)
	}
}

func TestHTMLKeepsItsSyntax(t *testing.T) {
	const script = `<script>if (a<b) go("/home/page")</script>`
	page := script + `<a title="/home/ada/&#34;x">password=&#34;sword&lt;fish&#34; in /home/ada</a>`
	want := script + `<a title="~/&#34;x">password=&#34;[REDACTED]&#34; in ~</a>`
	s := NewSharing("")
	if got := s.Document(page, HTML); got != want || s.Secrets != 1 || s.HomePaths != 2 {
		t.Errorf("got %s, with %+v", got, s)
	}
}

func TestMasksOpenNoCodeBlock(t *testing.T) {
	if got := NewSharing("/home/ada").Document("~~/home/ada", Lines); strings.Contains(got, "~~~") || strings.Contains(got, "ada") {
		t.Errorf("got %s", got)
	}
}

func FuzzSharing(f *testing.F) {
	f.Add("see", "/src/app.go and /root/x")
	f.Add(`cd C:\Users\Jo Smith\src; ls -I/home/al`, `password="a\`)
	f.Add("https://example.com/home/page -home-al-src", "/a")
	f.Fuzz(func(t *testing.T, before, after string) {
		const name = "wombat"
		if strings.Contains(before+after, name) {
			return
		}
		for _, home := range []string{"/srv/people/" + name, "/home/" + name, "/Users/" + name, `C:\Users\` + name} {
			text := before + "\t" + home + "/" + after
			if shared := NewSharing("/srv/people/"+name).Document(text, Lines); strings.Contains(shared, name) {
				t.Errorf("%s shows in %q", home, shared)
			}
			document, err := json.Marshal([]string{text})
			if err != nil {
				t.Fatal(err)
			}
			shared := NewSharing("/srv/people/"+name).Document(string(document), JSON)
			if strings.Contains(shared, name) || !json.Valid([]byte(shared)) {
				t.Errorf("%s became %s", document, shared)
			}
		}
		s := NewSharing("")
		if shared := s.Document(before, Lines); s.HomePaths == 0 && shared != Lines(before, Text) {
			t.Errorf("it became %q, and no path was counted", shared)
		}
	})
}
