package project

import (
	"path"
	"slices"
	"strings"
)

// NormalRemote returns the form that all the URLs of a repository share, such as
// "github.com/acme/shop". It has no scheme, user, password, port or ".git", and is in lower case.
// A remote that is a folder names nothing on another machine, and gives "".
func NormalRemote(url string) string {
	authority, name, ok := splitRemote(strings.ToLower(strings.TrimSpace(url)))
	if !ok {
		return ""
	}
	host := hostOf(authority)
	name, _, _ = strings.Cut(name, "?")
	name, _, _ = strings.Cut(name, "#")
	name = strings.Trim(path.Clean("/"+name), "/")
	name = strings.TrimRight(strings.TrimSuffix(name, ".git"), "/")
	if host == "" || name == "" || strings.ContainsAny(host+name, " \t\r\n\\<>{}$*\"'`") || strings.Contains(name, "[") {
		return ""
	}
	return withOneRoute(host, name)
}

// splitRemote reads "scheme://authority/name" and scp's "authority:name".
func splitRemote(url string) (authority, name string, ok bool) {
	if scheme, rest, isURL := strings.Cut(url, "://"); isURL {
		authority, name, ok = strings.Cut(rest, "/")
		// A password with a slash in it would otherwise be taken for a part of the name.
		hasStrayUser := !strings.Contains(authority, "@") && strings.Contains(name, "@")
		return authority, name, ok && scheme != "file" && !hasStrayUser
	}
	if user, rest, hasUser := strings.Cut(url, "@"); hasUser && !strings.Contains(user, "/") {
		url = rest
	}
	authority, name, ok = strings.Cut(url, ":")
	isDrive := len(authority) == 1
	return authority, name, ok && !isDrive && !strings.Contains(authority, "/")
}

func hostOf(authority string) string {
	withPort := authority[strings.LastIndexByte(authority, '@')+1:]
	host := withPort
	if i := strings.LastIndexByte(host, ':'); i > strings.LastIndexByte(host, ']') {
		host = host[:i]
	}
	// Elsewhere a port tells ssh from https. Here it tells one server from another.
	if slices.Contains([]string{"localhost", "127.0.0.1", "[::1]"}, host) {
		return withPort
	}
	for _, service := range []string{"www.", "ssh.", "altssh."} {
		if rest, ok := strings.CutPrefix(host, service); ok && strings.Contains(rest, ".") {
			return rest
		}
	}
	return host
}

// withOneRoute covers the servers that give a repository another path over https than over ssh.
func withOneRoute(host, name string) string {
	if host == "dev.azure.com" {
		name = strings.Replace(strings.TrimPrefix(name, "v3/"), "/_git/", "/", 1)
	}
	if rest, isBitbucketServer := strings.CutPrefix(name, "scm/"); isBitbucketServer && strings.Count(rest, "/") == 1 {
		name = rest
	}
	return host + "/" + name
}

// TypedRemote is [NormalRemote] for what a person typed, which may be in the normal form already.
func TypedRemote(typed string) string {
	host, _, hasName := strings.Cut(typed, "/")
	if hasName && strings.Contains(strings.Trim(host, "."), ".") && !strings.Contains(host, ":") {
		typed = "https://" + typed
	}
	return NormalRemote(typed)
}
