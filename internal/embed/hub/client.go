package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// A client asks the hub for one model's files.
type client struct {
	hub                  *url.URL
	repository, revision string
	token                string
}

func newClient(from Source, m Model) (*client, error) {
	hub, err := url.Parse(cmp.Or(strings.TrimSpace(from.Endpoint), "https://huggingface.co"))
	if err != nil || hub.Host == "" || hub.Scheme != "http" && hub.Scheme != "https" {
		return nil, errors.New("HF_ENDPOINT must be an http or https URL")
	}
	return &client{hub: hub, repository: m.Repository, revision: m.Revision, token: strings.TrimSpace(from.Token)}, nil
}

// A refusal is an answer without the file.
type refusal struct {
	host, status string
	code         int
	retryAfter   time.Duration // 0 if it names no time
}

func (r refusal) Error() string {
	if r.retryAfter > 0 {
		return fmt.Sprintf("%s answered %s, and asks for a wait of %s", r.host, r.status, r.retryAfter)
	}
	return r.host + " answered " + r.status
}

// Unwrap tells [backoff.Retry] how long to wait.
func (r refusal) Unwrap() error {
	if r.retryAfter == 0 {
		return nil
	}
	return &backoff.RetryAfterError{Duration: r.retryAfter}
}

func (r refusal) isTemporary() bool {
	return r.code == http.StatusTooManyRequests || r.code == http.StatusRequestTimeout || r.code >= http.StatusInternalServerError
}

// get asks for a file from an offset on. A server may send all of it instead.
func (c *client) get(ctx context.Context, name string, offset int64) (*http.Response, error) {
	response, err := c.getRevision(ctx, c.revision, name, offset)
	refused, _ := errors.AsType[refusal](err)
	switch {
	case refused.code == http.StatusNotFound:
		return c.getRevision(ctx, "main", name, offset) // all that some mirrors keep; the sum still holds
	case refused.code == http.StatusUnauthorized && c.token != "":
		c.token = "" // it may have expired, and the model is public
		return c.get(ctx, name, offset)
	case refused.code == http.StatusRequestedRangeNotSatisfiable && offset > 0:
		return c.get(ctx, name, 0)
	}
	return response, err
}

func (c *client) getRevision(ctx context.Context, revision, name string, offset int64) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.hub.JoinPath(c.repository, "resolve", revision, name).String(), nil)
	if err != nil {
		return nil, err
	}
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	response, err := (&http.Client{Transport: c}).Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("from %s: %w", c.hub.Host, failed.Err)
	}
	if response.StatusCode == http.StatusOK || response.StatusCode == http.StatusPartialContent {
		return response, nil
	}
	_ = response.Body.Close()
	return nil, refusal{c.hub.Host, response.Status, response.StatusCode, waitNamedBy(response.Header.Get("Retry-After"))}
}

// RoundTrip gives the token to the hub alone. As a header of the first request, it would follow
// a redirect to another port or to a subdomain, such as the hub's CDN.
func (c *client) RoundTrip(request *http.Request) (*http.Response, error) {
	if c.token != "" && request.URL.Scheme == c.hub.Scheme && request.URL.Host == c.hub.Host {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	return http.DefaultTransport.RoundTrip(request)
}

// waitNamedBy reads Retry-After, which has seconds or a date.
func waitNamedBy(header string) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(header); err == nil {
		return max(0, time.Until(date).Truncate(time.Second)+time.Second)
	}
	return 0
}
