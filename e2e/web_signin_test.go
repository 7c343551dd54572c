//go:build e2e

package e2e

import (
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

const signInSession = `{"type":"user","uuid":"u1","cwd":"/shop","message":{"content":"first"}}
{"type":"user","uuid":"u2","cwd":"/shop","message":{"content":"find the quokka"}}
`

// followFromAnotherSite clicks a link on a page at localhost, which to a browser is not the site 127.0.0.1.
func (b *browser) followFromAnotherSite(link string) {
	b.Helper()
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><h1>Another site</h1><a href="%s">lore</a>`, html.EscapeString(link))
	}))
	b.Cleanup(other.Close)
	b.do(chromedp.Navigate(strings.Replace(other.URL, "127.0.0.1", "localhost", 1)))
	b.click("a")
}

func (b *browser) isAtTheQuokka() {
	b.Helper()
	b.sees(".selected", "find the quokka")
	equal(b.home, "the page, and the cookies that it can see", b.value("location.pathname + location.search + document.cookie"), "/session/s1?around=u2")
}

func TestALinkOnAnotherSiteLetsInAtItsPage(t *testing.T) {
	withBrowser(t, func(b *browser) {
		b.write(".claude/projects/shop/s1.jsonl", signInSession)
		link, err := url.Parse(b.start())
		b.check(err)
		page := b.site + "/session/s1?around=u2"

		b.followFromAnotherSite(page + "&" + link.RawQuery + "#here")
		b.isAtTheQuokka()
		equal(b.home, "the fragment", b.value("location.hash"), "#here")
		b.back() // neither the code nor the page that went on is a step of the history
		b.sees("h1", "Another site")

		// Now that the browser is in, a link needs no code, and one that was used does no harm.
		for _, link := range []string{page, page + "#here", page + "&" + link.RawQuery} {
			b.followFromAnotherSite(link)
			b.isAtTheQuokka()
		}
	})
}

func TestAFreshLinkLeadsToWhereABrowserWasLockedOut(t *testing.T) {
	withBrowser(t, func(b *browser) {
		b.write(".claude/projects/shop/s1.jsonl", signInSession)
		b.site = b.serve().url
		freshLink := func() string { return strings.TrimSpace(b.lore("web", "--no-open")) }

		b.followFromAnotherSite(b.site + "/session/s1?around=u2&code=stale")
		b.sees("h1", "not been let in")
		b.followFromAnotherSite(freshLink())
		b.isAtTheQuokka()

		b.do(chromedp.Navigate(freshLink()))
		b.sees("nav", "Sessions")
		equal(b.home, "the page of the next link", b.value("location.pathname + location.search"), "/")
	})
}
