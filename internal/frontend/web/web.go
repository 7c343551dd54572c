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
	IsFile         bool // it is being exported, so it links to nothing of the server's

	snapshot   *service.Snapshot
	isPersonal bool // the page is of the user's own history unless the filter says whose
	tx         *store.Tx
	in         *scope.Scope
	prices     *price.Table
}

// A notFoundError is the error of a request that asks for what is not there.
type notFoundError struct{ error }

func (e notFoundError) Unwrap() error { return e.error }

func notFound(err error) error { return notFoundError{err} }

type route struct {
	pattern, template, section string
	fill                       func(*visit) error
}

// Pages returns the handler of every page. Each request is one call of the service.
func Pages(s *service.Service) http.Handler {
	mux := http.NewServeMux()
	for _, r := range []route{
		{"/{$}", "overview", "Overview", (*visit).overview},
		{"/search", "search", "Search", (*visit).search},
		{"/why", "why", "Overview", (*visit).why},
		{"/recap", "recap", "Recap", (*visit).recap},
		{"/commands", "commands", "Commands", (*visit).commands},
		{"/sessions", "sessions", "Sessions", (*visit).sessions},
		{"/session/{id}", "session", "Sessions", (*visit).session},
		{"/projects", "projects", "Projects", (*visit).projects},
		{"/project", "project", "Projects", (*visit).project},
		{"/file", "file", "Projects", (*visit).file},
		{"/rules", "rules", "Rules", (*visit).rules},
		{"/memory", "memory", "Memory", (*visit).memory},
		{"/note/{id}", "note", "Memory", (*visit).note},
		{"/vault/{path...}", "note", "Memory", (*visit).vaultNote},
		{"/tome", "tome", "Memory", (*visit).tome},
		{"/", "", "", func(*visit) error { return notFound(errors.New("there is no such page")) }},
	} {
		mux.HandleFunc("GET "+r.pattern, func(w http.ResponseWriter, request *http.Request) { r.serve(w, request, s) })
	}
	return mux
}

func (r route) serve(w http.ResponseWriter, request *http.Request, s *service.Service) {
	v := &visit{request: request, Params: request.URL.Query(), Zone: time.Local, Section: r.section, Title: r.section}
	v.call = s.Begin(service.Listener{Warn: v.warn})
	err := v.load(r.fill)
	if err := v.call.End(); err != nil {
		v.warn(err.Error())
	}
	if err == nil {
		v.send(w, r.template, http.StatusOK)
		return
	}
	status := statusOf(err)
	v.Title, v.Page = http.StatusText(status), sentence(service.Explain(err, word))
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

func (v *visit) load(fill func(*visit) error) error {
	v.filter.Filter = scope.Filter{
		Project: v.Params.Get("project"), Agent: v.Params.Get("agent"), Session: v.Params.Get("session"),
		Person: v.Params.Get("person"), Machine: v.Params.Get("machine"), Zone: v.Zone,
	}
	if err := v.filter.SetPeriod(v.Params.Get("since"), v.Params.Get("until"), v.call.Now()); err != nil {
		return err
	}
	return v.read(v.request.Context(), fill)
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

func (v *visit) send(w http.ResponseWriter, name string, status int) {
	var page bytes.Buffer
	if err := v.render(&page, name, v.Params.Has("part")); err != nil {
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
