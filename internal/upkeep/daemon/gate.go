package daemon

import (
	"crypto/hmac"
	"crypto/rand"
	"net/http"
	"net/url"
	"sync"
	"time"
)

// invitationLife bounds how long a code that lies in a log or a scrollback is worth anything.
const invitationLife = 10 * time.Minute

// A Gate lets a browser in to some pages by a code that works once, and gives it a cookie for as
// long as the process lives. The cookie opens no other route.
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
	// A browser sends a host's cookies to all its ports, so each server has a name of its own.
	name, query := "lore-"+(&url.URL{Host: r.Host}).Port(), r.URL.Query()
	isIn := false
	for _, cookie := range r.CookiesNamed(name) {
		isIn = isIn || hmac.Equal([]byte(cookie.Value), []byte(g.secret))
	}
	switch {
	case query.Has("code") && r.Method == http.MethodGet && (g.redeem(query.Get("code")) || isIn):
		http.SetCookie(w, &http.Cookie{Name: name, Value: g.secret, Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode})
		http.Redirect(w, r, "/", http.StatusSeeOther)
	case isIn:
		g.pages.ServeHTTP(w, r)
	default:
		g.locked.ServeHTTP(w, r)
	}
}
