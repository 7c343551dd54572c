package redact

import "strings"

// webRules match credentials in URLs and HTTP headers.
func webRules() []rule {
	return []rule{
		{marker: "://", find: urlPassword},
		{marker: "@tcp(", find: driverPassword},
		{marker: "bearer ", anyCase: true, find: bearer},
		{marker: "authorization", anyCase: true, find: authorization},
		{marker: "auth(", anyCase: true, find: basicAuthCall},
		{marker: "auth=(", find: basicAuthCall},
		{marker: "cookie", anyCase: true, find: cookieHeader},
	}
}

// urlPassword matches the password in scheme://user:password@host, or a token that stands
// for both.
func urlPassword(s string, at int) span {
	const longest = 512
	from := at + len("://")
	rest := s[from:runEnd(s[:min(len(s), from+longest)], from, isWordByte)]
	rest, _, _ = strings.Cut(rest, "://")
	if !strings.Contains(rest, "@") {
		return span{}
	}
	authority, _, _ := strings.Cut(rest, "/")
	colon := strings.IndexByte(authority, ':')
	end := strings.LastIndexByte(authority, '@')
	if colon < 0 || 0 <= end && end < colon {
		if end >= shortestKey && looksRandom(authority[:end]) {
			return span{from, from + end}
		}
		return span{}
	}
	if end < 0 {
		end = strings.IndexByte(rest, '@')
		if !isPasswordWithSlash(authority[:colon], rest[colon+1:end]) {
			return span{}
		}
	}
	if !isGivenPassword(rest[colon+1 : end]) {
		return span{}
	}
	return span{from + colon + 1, from + end}
}

// isPasswordWithSlash tells user:pass/word@host from host:8080/path@version.
func isPasswordWithSlash(user, password string) bool {
	port, _, _ := strings.Cut(password, "/")
	if strings.HasPrefix(user, "[") || isReference(port) && port != "" {
		return false // an IPv6 address, or a port in a variable
	}
	if len(port) > len("65535") || !all(port, isDigit) {
		return true
	}
	isHost := strings.Contains(user, ".") || user == "localhost" || len(user) == 1
	return !isHost && looksRandom(password)
}

// driverPassword matches the password in user:password@tcp(host), as Go's MySQL driver takes it.
func driverPassword(s string, at int) span {
	start := runStart(s, at, isWordByte)
	user, password, found := strings.Cut(s[start:at], ":")
	if !found || !isGivenPassword(password) {
		return span{}
	}
	return span{start + len(user) + 1, at}
}

func bearer(s string, at int) span {
	token := readBare(s, at+len("bearer "))
	if len(token.text) < shortestKey || isStandIn(token.text) || token.isCode() {
		return span{}
	}
	if !hasDigit(token.text) && !looksRandom(token.text) {
		return span{}
	}
	return token.whole(s)
}

// headerValue returns where the value of a header starts, in HTTP or in code that sets it.
func headerValue(s string, nameEnd int) (start int, ok bool) {
	start = shortRunEnd(s, nameEnd, func(c byte) bool { return isQuote(c) || isOneOf(c, `\:=>,] `) })
	return start, strings.ContainsAny(s[nameEnd:start], ":=,")
}

var authorizationSchemes = words("basic bearer token bot apikey api-key key ssws negotiate ntlm oauth splunk")

func authorization(s string, at int) span {
	const shortest = 8
	start, ok := headerValue(s, at+len("authorization"))
	if !ok {
		return span{}
	}
	credentials := readBare(s, start)
	if !authorizationSchemes.has(credentials.text) || byteAt(s, credentials.end) != ' ' {
		if !credentials.isKey(shortestKey) {
			return span{}
		}
		return credentials.whole(s)
	}
	credentials = readBare(s, credentials.end+1)
	if len(credentials.text) < shortest || isStandIn(credentials.text) || credentials.isCode() || describesToken(credentials.text) {
		return span{}
	}
	return credentials.whole(s)
}

// basicAuthCall matches the password in SetBasicAuth("user", "password") and auth=("user", "password").
func basicAuthCall(s string, at int) span {
	user, isQuoted := readQuoted(s, at+strings.IndexByte(s[at:], '(')+1)
	if !isQuoted {
		return span{}
	}
	password, isQuoted := readQuoted(s, shortRunEnd(s, user.end+1, func(c byte) bool { return c == ',' || c == ' ' }))
	if !isQuoted || !isGivenPassword(password.text) || !isMixed(password.text) {
		return span{}
	}
	return password.span
}

func cookieHeader(s string, at int) span {
	nameEnd := at + len("cookie")
	start, ok := headerValue(s, nameEnd)
	isFlag := strings.HasSuffix(s[:at], "--")
	if !ok && !isFlag {
		return span{}
	}
	return cookies(s, start)
}

var sessionCookies = words("session sessionid sess sessid sid token auth jwt")

// cookies matches from the first secret value of "a=1; b=2" to the last.
func cookies(s string, at int) (secret span) {
	const mostCookies, shortest = 40, 6
	for range mostCookies {
		nameEnd := shortRunEnd(s, at, isDottedByte)
		if nameEnd == at || byteAt(s, nameEnd) != '=' {
			break
		}
		isValueByte := func(c byte) bool { return isWordByte(c) && c != ';' }
		value := span{nameEnd + 1, shortRunEnd(s, nameEnd+1, isValueByte)}
		text := value.in(s)
		isSession := sessionCookies.hasEndOf(s[at:nameEnd]) && len(text) >= shortest && !describesToken(text)
		if !isStandIn(text) && (isSession || len(text) >= shortestToken && looksRandom(text)) {
			if secret.isEmpty() {
				secret.start = value.start
			}
			value.end = runEnd(s, value.end, isValueByte)
			secret.end = value.end
		}
		if byteAt(s, value.end) != ';' {
			break
		}
		at = shortRunEnd(s, value.end+1, isBlank)
	}
	return secret
}
