// Package web owns lore's pages: reading a request's filters, asking the service on one
// snapshot, and drawing the result. It holds no SQL, and nothing here writes.
//
// A page is one document. Its style and script are inline, and its content security policy names
// them by their hashes and allows nothing else, so a page and an exported file are the same thing.
package web

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"lore/internal/index/scope"
	"lore/internal/service"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/system/price"
)

// A visit is one request. Templates reach it as their dot, with the page's own data in Page.
type visit struct {
	call    *service.Call
	request *http.Request
	Params  url.Values
	filter  service.Filter
	Zone    *time.Location

	Title, Section string
	Page           any
	Warnings       []string
	Picker         *picker // nil on a page that no scope narrows
	EventsURL      string  // set on a page that follows the history
	IsFile         bool    // it is being exported, so it links to nothing of the server's

	// A page may go by a scope of its own where the URL gives none.
	assumed     url.Values
	usualPeriod string // what such a period is called

	HasOthers bool // the store has other people's history; known once the picker is made

	snapshot *service.Snapshot
	tx       *store.Tx
	in       *scope.Scope
	prices   *price.Table
}

// A notFoundError is the error of a request that asks for what is not there.
type notFoundError struct{ error }

func (e notFoundError) Unwrap() error { return e.error }

func notFound(err error) error { return notFoundError{err} }

// A pageKind says how a page stands to the scope in its URL.
type pageKind int

const (
	itemPage   pageKind = iota // it shows one thing whole, and only passes the scope on
	scopedPage                 // the scope narrows it
	livePage                   // and it shows what is new, too
)

type route struct {
	pattern, template, section string
	fill                       func(*visit) error
	kind                       pageKind
}

// Pages returns the handler of every page. Each request is one call of the service.
func Pages(s *service.Service) http.Handler {
	mux := http.NewServeMux()
	for _, r := range []route{
		{"/{$}", "overview", "Overview", (*visit).overview, livePage},
		{"/search", "search", "Search", (*visit).search, scopedPage},
		{"/why", "why", "Overview", (*visit).why, scopedPage},
		{"/recap", "recap", "Recap", (*visit).recap, livePage},
		{"/fixes", "fixes", "Fixes", (*visit).fixes, scopedPage},
		{"/commands", "commands", "Commands", (*visit).commands, scopedPage},
		{"/sessions", "sessions", "Sessions", (*visit).sessions, livePage},
		{"/session/{id}", "session", "Sessions", (*visit).session, itemPage},
		{"/session/{id}/brief", "brief", "Sessions", (*visit).brief, itemPage},
		{"/projects", "projects", "Projects", (*visit).projects, livePage},
		{"/project", "project", "Projects", (*visit).project, livePage},
		{"/files", "files", "Projects", (*visit).files, livePage},
		{"/file", "file", "Projects", (*visit).file, livePage},
		{"/file/lines", "file lines", "Projects", (*visit).fileLines, scopedPage},
		{"/file/versions", "file versions", "Projects", (*visit).fileVersions, scopedPage},
		{"/file/version", "file version", "Projects", (*visit).fileVersion, itemPage},
		{"/people", "people", "People", (*visit).people, livePage},
		{"/rules", "rules", "Rules", (*visit).rules, livePage},
		{"/memory", "memory", "Memory", (*visit).memory, livePage},
		{"/note/{id}", "note", "Memory", (*visit).note, itemPage},
		{"/vault/{path...}", "note", "Memory", (*visit).vaultNote, itemPage},
		{"/tome", "tome", "Memory", (*visit).tome, itemPage},
		{"/", "", "", func(*visit) error { return notFound(errors.New("there is no such page")) }, itemPage},
	} {
		mux.HandleFunc("GET "+r.pattern, func(w http.ResponseWriter, request *http.Request) { r.serve(w, request, s) })
	}
	mux.HandleFunc("GET /events", func(w http.ResponseWriter, request *http.Request) { serveEvents(w, request, s) })
	return mux
}

// A redirection is the error of a request that another page answers.
type redirection string

func (to redirection) Error() string { return "see " + string(to) }

func (r route) serve(w http.ResponseWriter, request *http.Request, s *service.Service) {
	v := &visit{request: request, Params: request.URL.Query(), assumed: url.Values{}, Zone: time.Local, Section: r.section, Title: r.section}
	v.call = s.Begin(service.Listener{Warn: v.warn})
	err := v.load(r)
	if err := v.call.End(); err != nil {
		v.warn(err.Error())
	}
	if to, ok := errors.AsType[redirection](err); ok {
		http.Redirect(w, request, string(to), http.StatusSeeOther)
		return
	}
	if err == nil {
		v.send(w, r.template, http.StatusOK)
		return
	}
	status := statusOf(err)
	v.Title, v.Page, v.EventsURL = http.StatusText(status), sentence(service.Explain(err, word)), ""
	v.send(w, "error", status)
}

func statusOf(err error) int {
	if _, ok := errors.AsType[notFoundError](err); ok {
		return http.StatusNotFound
	}
	if _, ok := errors.AsType[service.UsageError](err); ok {
		return http.StatusBadRequest
	}
	return http.StatusInternalServerError
}

// word spells a hint as a parameter of the URL. For the rest, the pages have links.
func word(hint service.Hint) string {
	switch hint.Kind {
	case service.SinceOption:
		return "since"
	case service.UntilOption:
		return "until"
	}
	return ""
}

func (v *visit) warn(message string) {
	for line := range strings.Lines(message) {
		v.Warnings = append(v.Warnings, sentence(strings.TrimSpace(line)))
	}
}

// Config is for templates.
func (v *visit) Config() *config.Config { return v.call.Config() }

// Label names a project.
func (v *visit) Label(projectPath string) string { return v.call.Label(projectPath) }

func (v *visit) load(r route) error {
	v.filter.Filter = scope.Filter{
		Project: v.Params.Get("project"), Agent: v.Params.Get("agent"), Session: v.Params.Get("session"),
		Person: v.Params.Get("person"), Machine: v.Params.Get("machine"), Zone: v.Zone, WithAnyCost: true,
	}
	if err := v.filter.SetPeriod(v.Params.Get("since"), v.Params.Get("until"), v.call.Now()); err != nil {
		v.Params.Del("since") // or every link would lead to the same error
		v.Params.Del("until")
		return err
	}
	return v.read(v.request.Context(), func(v *visit) error {
		if err := v.keepSessions(strings.Fields(v.Params.Get("only"))); err != nil {
			return err
		}
		fillErr := r.fill(v)
		if r.kind == itemPage {
			return fillErr
		}
		// A page that found nothing has its picker too, since the scope may be why.
		if err := v.addPicker(); err != nil {
			return err
		}
		if fillErr != nil || r.kind != livePage {
			return fillErr
		}
		return v.follow("")
	})
}

// read runs fill on a snapshot within the visit's filter.
func (v *visit) read(ctx context.Context, fill func(*visit) error) error {
	return v.call.Read(ctx, v.filter, func(s *service.Snapshot) error {
		prices, err := s.Prices()
		if err != nil {
			return err
		}
		v.snapshot, v.tx, v.in, v.prices = s, s.Tx, s.In, prices
		return fill(v)
	})
}

// sideBySide runs the parts of a page on several cores, the longest first. Each gets a copy of the visit, with a
// snapshot and prices of its own. A part may not warn, nor change what another reads.
func (v *visit) sideBySide(parts ...func(*visit) error) error {
	queries := make([]func(*service.Snapshot) error, len(parts))
	for i, part := range parts {
		queries[i] = func(s *service.Snapshot) error {
			prices, err := s.Prices()
			if err != nil {
				return err
			}
			own := *v
			own.snapshot, own.tx, own.prices = s, s.Tx, prices
			return part(&own)
		}
	}
	return v.snapshot.SideBySide(queries...)
}

func (v *visit) send(w http.ResponseWriter, name string, status int) {
	var page bytes.Buffer
	if err := v.render(&page, name); err != nil {
		http.Error(w, "lore has a bug: "+err.Error(), http.StatusInternalServerError)
		return
	}
	for name, value := range map[string]string{
		"Content-Type": "text/html; charset=utf-8", "Content-Security-Policy": assets().policy + "; frame-ancestors 'none'",
		"Referrer-Policy": "no-referrer", "Cross-Origin-Resource-Policy": "same-origin", "Cross-Origin-Opener-Policy": "same-origin",
	} {
		w.Header().Set(name, value)
	}
	w.WriteHeader(status)
	_, _ = page.WriteTo(w) // the browser has gone
}

// Locked returns the page for a browser that has not been let in. It shows nothing of the store.
func Locked() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		(&visit{Title: "Locked", IsFile: true}).send(w, "locked", http.StatusUnauthorized)
	})
}

func sentence(text string) string {
	if text == "" || strings.HasPrefix(text, "lore") {
		return text
	}
	return strings.ToUpper(text[:1]) + strings.TrimSuffix(text[1:], ".") + "."
}
