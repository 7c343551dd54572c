package main

import (
	"bufio"
	"errors"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

const (
	lorePage     = "lore web: " // and the page
	longMessages = 10_000
)

// timePages asks for each page as a browser would, and follows links to those that need a name.
func (b *bench) timePages() (err error) {
	var long strings.Builder
	for i := range longMessages {
		fmt.Fprintf(&long, `{"type":"user","uuid":"long%d","cwd":"/bench","message":{"content":"**Step %d** of a long session, with some words in it"}}`+"\n", i, i)
	}
	path := filepath.Join(b.liveFolder(), "-bench", "long.jsonl")
	if err := os.WriteFile(path, []byte(long.String()), 0o600); err != nil {
		return err
	}
	cmd := exec.Command(b.lore, "web", "--no-open")
	cmd.Dir, cmd.Env, cmd.Stderr = b.home, b.environment(), os.Stderr
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cmd.Process.Signal(os.Interrupt), cmd.Wait(), os.Remove(path)) }()
	link, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		return err
	}
	jar, err := cookiejar.New(nil)
	if err != nil {
		return err
	}
	client := &http.Client{Jar: jar}
	site, _, _ := strings.Cut(link, "/?")
	last, err := fetch(client, strings.TrimSpace(link))
	if err != nil {
		return err
	}
	for _, page := range []struct{ name, path, orLink string }{
		{"overview", "/", ""},
		{"overview of all time", "/?since=all", ""},
		{"the most changed file", "", "/file?"},
		{"its lines", "", "/file/lines?"},
		{"its versions", "", "/file/versions?"},
		{"all changed files", "/files", ""},
		{"recap", "/recap", ""},
		{"recap of all time", "/recap?since=all", ""},
		{"open work", "/recap?show=open", ""},
		{"why it cost that much", "/why", ""},
		{"sessions", "/sessions", ""},
		{"sessions, the costliest first", "/sessions?by=cost", ""},
		{"search", "/search?q=why+is+the+build+slow", ""},
		{"the session of its first hit", "", "/session/"},
		{"the middle of 10,000 messages", fmt.Sprint("/session/long?around=long", longMessages/2), ""},
		{"fixes", "/fixes", ""},
		{"commands with git", "/commands?q=git", ""},
		{"projects", "/projects", ""},
		{"the costliest project", "", "/project?"},
		{"people", "/people", ""},
		{"rules", "/rules", ""},
		{"memory", "/memory", ""},
	} {
		if page.orLink != "" {
			page.path = html.UnescapeString(firstLink(last, page.orLink))
		}
		if page.path == "" {
			return fmt.Errorf("no link leads to %s", page.name)
		}
		for range 3 {
			j, start := b.job(lorePage+page.name), time.Now()
			if last, err = fetch(client, site+page.path); err != nil {
				return err
			}
			j.wall = append(j.wall, time.Since(start))
		}
	}
	return nil
}

// firstLink returns the first link of a page that begins so, or "".
func firstLink(page, start string) string {
	link := regexp.MustCompile(`href="` + regexp.QuoteMeta(start) + `[^"#]+`).FindString(page)
	return strings.TrimPrefix(link, `href="`)
}

func fetch(client *http.Client, url string) (string, error) {
	response, err := client.Get(url)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("%s answers %s", url, response.Status)
	}
	page, err := io.ReadAll(response.Body)
	return string(page), err
}
