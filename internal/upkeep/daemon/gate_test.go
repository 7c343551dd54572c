package daemon

import (
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func testGate() *Gate {
	answer := func(status int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }
	}
	return NewGate(answer(http.StatusTeapot), answer(http.StatusUnauthorized))
}

func TestACodeLetsOneBrowserInToThePagesOnly(t *testing.T) {
	c := start(t, t.TempDir())
	link, err := c.Invite(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	jar, _ := cookiejar.New(nil)
	invited, other := &http.Client{Jar: jar}, &http.Client{}
	for _, try := range []struct {
		browser             *http.Client
		method, url, origin string
		want                int
	}{
		{other, "GET", c.URL, "", 401}, {other, "GET", c.URL + "/?code=", "", 401}, {other, "GET", link + "x", "", 401},
		{invited, "GET", link, "", 418}, {invited, "GET", c.URL + "/search", "", 418}, {invited, "GET", link, "", 418}, {other, "GET", link, "", 401},
		{invited, "GET", c.URL + "/statusz", "", 401}, {invited, "POST", c.URL + "/mcp", "", 401}, {invited, "POST", c.URL + "/admin/web", "", 401},
		{invited, "GET", c.URL, "http://localhost:1", 403},
	} {
		request, _ := http.NewRequest(try.method, try.url, nil)
		if try.origin != "" {
			request.Header.Set("Origin", try.origin)
		}
		if response, err := try.browser.Do(request); err != nil || response.Body.Close() != nil || response.StatusCode != try.want {
			t.Errorf("%+v gives %v, %v", try, response, err)
		}
	}
}

func TestACodeExpiresAndItsCookieIsStrict(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := testGate()
		cookieAfter := func(wait time.Duration) string {
			link, reply := gate.Invite(), httptest.NewRecorder()
			time.Sleep(wait)
			gate.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "http://localhost:80"+link, nil))
			return reply.Header().Get("Set-Cookie")
		}
		if got := cookieAfter(invitationLife); got != "lore-80="+gate.secret+"; Path=/; HttpOnly; SameSite=Strict" {
			t.Error("in time:", got)
		}
		if got := cookieAfter(invitationLife + time.Second); got != "" {
			t.Error("too late:", got)
		}
	})
}

func TestACodeLeadsOnlyToAPageOfThisServer(t *testing.T) {
	gate := testGate()
	for _, try := range []struct{ asked, remembered, want string }{
		{"/?", "", "/"},
		{"/session/x?around=y&", "", "/session/x?around=y"},
		{"/vault/50%25%20done.md?", "", "/vault/50%25%20done.md"},
		{"//elsewhere.test/a?", "", "/elsewhere.test/a"},
		{`/\elsewhere.test?`, "", "/%5Celsewhere.test"},
		{"/?", "/search?q=a+b", "/search?q=a+b"},
		{"/rules?", "/search", "/rules"},
		{"/?", "https://elsewhere.test//a", "/a"},
		{"/?", "%", "/"},
	} {
		request := httptest.NewRequest(http.MethodGet, "http://localhost:80"+try.asked+strings.TrimPrefix(gate.Invite(), "/?"), nil)
		if try.remembered != "" {
			request.AddCookie(&http.Cookie{Name: "lore-80-page", Value: try.remembered})
		}
		reply := httptest.NewRecorder()
		gate.ServeHTTP(reply, request)
		if got := reply.Header().Get("Location"); got != try.want {
			t.Errorf("%+v leads to %q", try, got)
		}
	}
}

func TestOnlyAVisitFromAnotherSiteIsAskedAgain(t *testing.T) {
	for _, try := range []struct {
		site, destination string
		want              bool
	}{
		{"cross-site", "document", true}, {"cross-site", "iframe", false}, {"cross-site", "empty", false},
		{"same-origin", "document", false}, {"none", "document", false},
	} {
		request, reply := httptest.NewRequest(http.MethodGet, "/sessions", nil), httptest.NewRecorder()
		request.Header = http.Header{"Sec-Fetch-Site": {try.site}, "Sec-Fetch-Dest": {try.destination}}
		testGate().ServeHTTP(reply, request)
		if reply.Code != http.StatusUnauthorized || strings.Contains(reply.Body.String(), goOn) != try.want {
			t.Errorf("%+v gives %d %q", try, reply.Code, reply.Body)
		}
	}
}
