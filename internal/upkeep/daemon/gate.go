package daemon

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"
)

// invitationLife bounds how long a code that lies in a log or a scrollback is worth anything.
const invitationLife = 10 * time.Minute

// A Gate lets a browser in to some pages by a code that works once, and gives it a cookie for as
// long as the process lives. The cookie opens no other route.
//
// A browser withholds that cookie when it follows a link on another site, and through every redirect
// after that. So the gate answers such a visit with a page that loads itself again, which is a request
// of lore's own site. The other site learns nothing by it: it cannot frame that page or keep hold of its window.
type Gate struct {
	pages, locked http.Handler
	secret        string

	mu    sync.Mutex
	codes map[string]time.Time
}

// NewGate returns a Gate. Locked answers whoever is not let in, with 401.
func NewGate(pages, locked http.Handler) *Gate {
	return &Gate{pages: pages, locked: locked, secret: rand.Text(), codes: map[string]time.Time{}}
}

// Invite returns a path and query that let one browser in.
func (g *Gate) Invite() string {
	g.mu.Lock()
	defer g.mu.Unlock()
	code := rand.Text()
	g.codes[code] = time.Now()
	return "/?code=" + code
}

func (g *Gate) redeem(given string) (ok bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for code, issued := range g.codes {
		isGiven, isOld := hmac.Equal([]byte(code), []byte(given)), time.Since(issued) > invitationLife
		ok = ok || isGiven && !isOld
		if isGiven || isOld {
			delete(g.codes, code)
		}
	}
	return ok
}

func (g *Gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	isIn, query := g.isIn(r), r.URL.Query()
	switch {
	case query.Has("code") && r.Method == http.MethodGet && (g.redeem(query.Get("code")) || isIn):
		g.letIn(w, r)
	case isIn:
		g.pages.ServeHTTP(w, r)
	case !opensPage(r):
		g.locked.ServeHTTP(w, r)
	case r.Header.Get("Sec-Fetch-Site") == "cross-site":
		askAgain(w, r)
	default:
		rememberPage(w, r)
		g.locked.ServeHTTP(w, r)
	}
}

// A browser sends a host's cookies to all its ports, so each server has names of its own.
func secretCookie(r *http.Request) string { return "lore-" + (&url.URL{Host: r.Host}).Port() }
func pageCookie(r *http.Request) string   { return secretCookie(r) + "-page" }

func (g *Gate) isIn(r *http.Request) (isIn bool) {
	for _, cookie := range r.CookiesNamed(secretCookie(r)) {
		isIn = isIn || hmac.Equal([]byte(cookie.Value), []byte(g.secret))
	}
	return isIn
}

// opensPage tells a visit in a tab from a frame, a script's request or a program's.
func opensPage(r *http.Request) bool {
	return r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Dest") == "document"
}

// letIn goes on to the link's own page or, if it names none, to the one at which the browser was locked out.
func (g *Gate) letIn(w http.ResponseWriter, r *http.Request) {
	http.SetCookie(w, &http.Cookie{Name: secretCookie(r), Value: g.secret, Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode})
	page := pageOf(r.URL)
	if cookie, err := r.Cookie(pageCookie(r)); err == nil {
		http.SetCookie(w, &http.Cookie{Name: cookie.Name, Path: "/", MaxAge: -1})
		if remembered, err := url.Parse(cookie.Value); err == nil && page == "/" {
			page = pageOf(remembered)
		}
	}
	w.Header().Set("Location", page)
	w.WriteHeader(http.StatusSeeOther)
}

// pageOf returns a URL's path and query, without the code. It never leads to another site, as //host would.
func pageOf(u *url.URL) string {
	query := u.Query()
	query.Del("code")
	return strings.TrimSuffix("/"+strings.TrimLeft(u.EscapedPath(), "/")+"?"+query.Encode(), "?")
}

// rememberPage keeps where a browser was locked out, in a cookie that opens nothing. It is Lax, since
// the link that follows may be on another site.
func rememberPage(w http.ResponseWriter, r *http.Request) {
	if page := pageOf(r.URL); page != "/" {
		http.SetCookie(w, &http.Cookie{
			Name: pageCookie(r), Value: page, Path: "/", MaxAge: int(invitationLife.Seconds()), HttpOnly: true, SameSite: http.SameSiteLaxMode,
		})
	}
}

// goOn leaves the page's address first, since going to the same one would only scroll to its fragment.
const goOn = `const page = location.href; history.replaceState(null, "", "?leaving"); location.replace(page);`

const goingOnPage = `<!doctype html>
<html lang="en">
<meta name="color-scheme" content="light dark">
<title>lore</title>
<script>` + goOn + `</script>
<noscript><meta http-equiv="refresh" content="0; url=%[1]s"><a href="%[1]s">Go on to lore</a></noscript>
</html>
`

func askAgain(w http.ResponseWriter, r *http.Request) {
	hash := sha256.Sum256([]byte(goOn))
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'; script-src 'sha256-"+base64.StdEncoding.EncodeToString(hash[:])+"'")
	w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
	w.WriteHeader(http.StatusUnauthorized)
	_, _ = fmt.Fprintf(w, goingOnPage, html.EscapeString(pageOf(r.URL))) // the browser has gone
}
