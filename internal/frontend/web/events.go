package web

import (
	"fmt"
	"net/http"
	"net/url"
	"time"

	"lore/internal/answer/session"
	"lore/internal/service"
)

// follow has the page hear when a session changes or, for "", anything does. The page names the
// version that it shows, so what happens before its script listens is not missed.
func (v *visit) follow(id string) error {
	version, err := session.Version(v.tx, id)
	v.EventsURL = withParams("/events", url.Values{}, []string{"session", id, "seen", version})
	return err
}

// serveEvents sends a server-sent event for each change, and nothing in between. An event holds only
// a version, and the page then asks for what it shows.
func serveEvents(w http.ResponseWriter, request *http.Request, s *service.Service) {
	call := s.Begin(service.Listener{})
	defer call.End() //nolint:errcheck // a server's calls close nothing
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
	stream := http.NewResponseController(w)
	// The server's timeouts are for answers that end. If they cannot be lifted, the browser connects again.
	_ = stream.SetReadDeadline(time.Time{})
	_ = stream.SetWriteDeadline(time.Time{})
	if stream.Flush() != nil || request.Method == http.MethodHead {
		return
	}
	params := request.URL.Query()
	// Whatever ends the stream, the browser connects again, and a page will show what is wrong with the store.
	_ = call.Follow(request.Context(), params.Get("session"), params.Get("seen"), func(version string) error {
		if _, err := fmt.Fprintf(w, "data: %s\n\n", version); err != nil {
			return err
		}
		return stream.Flush()
	})
}
