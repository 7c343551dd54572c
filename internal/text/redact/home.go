package redact

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// A home folder is found however it is spelled: with either slash, escaped for JSON, HTML, a URL
// or markdown, or with a dash for each slash, as agents name a project's folder.
const (
	separator = `(?i:\\{0,8}/|\\{1,8}u00(?:2f|5c)|\\{1,8}|%(?:25)?(?:2f|5c)|&#(?:x2f|47|x5c|92);)`
	drive     = `\b[A-Za-z](?::|(?i:%3a))`
	userName  = `(?:[\pL\pN\pM_.@-]|(?i:%[89a-f][0-9a-f]))+`

	windowsHomes = `(?:` + drive + separator + `(?i:users)|(?:/mnt|/cygdrive)?/[a-z]/Users|\\{1,8}Users)`
	unixHomes    = `(?:` + separator + `var)?(?:` + separator + `|\b)(?:home|Users)`
	moreNames    = `(?:(?: |%20)[\pL\pN.'-]+){1,2}` // as in Jo Smith, if the path goes on

	usualHome  = windowsHomes + separator + `(?:(` + userName + moreNames + `)` + separator + `|(` + userName + `))|` + unixHomes + separator + `((?:` + userName + `|\\_)+)`
	dashedHome = `(?:\b[A-Za-z]-)?-?\b(?:home|Users)-([A-Za-z0-9]+)`
	rootHome   = separator + `root`
)

// A homeFinder finds the user's own home, wherever that is, and any in the usual places.
type homeFinder struct {
	usual, dashed, root *regexp.Regexp
	own                 *regexp.Regexp // nil if there is none
	ownStart            string         // a word that each spelling of it has

	// Users whose home has been seen, spelled with dashes. Their homes are found even where a
	// path like it could be something else, as at the end of a URL.
	users map[string]bool
}

func newHomeFinder(own string) *homeFinder {
	f := &homeFinder{
		usual: regexp.MustCompile(usualHome), dashed: regexp.MustCompile(dashedHome), root: regexp.MustCompile(rootHome),
		users: map[string]bool{},
	}
	folders := strings.FieldsFunc(own, func(r rune) bool { return r == '/' || r == '\\' })
	if len(folders) < 2 { // a folder such as /tmp is not the user's alone
		return f
	}
	f.users[withDashes(folders[len(folders)-1])] = true
	start := ""
	if strings.HasSuffix(folders[0], ":") {
		start = `(?:` + drive + `)?`
		folders = folders[1:]
	}
	f.ownStart = folders[0][:runEnd(folders[0], 0, isAlnum)]
	var parents strings.Builder
	for _, folder := range folders[:len(folders)-1] {
		parents.WriteString(separator + anySpelling(folder))
	}
	whole := separator + anySpelling(folders[len(folders)-1])
	cutShort := separator + userName + `…`
	dashed := `-?\b` + strings.Trim(withDashes(strings.Join(folders, "/")), "-") + `\b`
	f.own = regexp.MustCompile(start + parents.String() + `(?:` + whole + `|` + cutShort + `)|(?:\b[A-Za-z]-)?` + dashed)
	return f
}

// anySpelling returns an expression for a folder's name, in which any but a letter or a digit may be escaped.
func anySpelling(folder string) string {
	var pattern strings.Builder
	for _, r := range strings.ToValidUTF8(folder, "\uFFFD") {
		if r < utf8.RuneSelf && isAlnum(byte(r)) {
			pattern.WriteRune(r)
			continue
		}
		inURL, inJSON := "", ""
		for _, b := range []byte(string(r)) {
			inURL += fmt.Sprintf("%%%02x", b)
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			inJSON += fmt.Sprintf(`\\+u%04x`, unit)
		}
		fmt.Fprintf(&pattern, `(?i:\\?%s|%s|%s|&#%d;)`, regexp.QuoteMeta(string(r)), inURL, inJSON, r)
	}
	return pattern.String()
}

// withDashes spells a path or a name as agents do in a folder's name.
func withDashes(name string) string {
	if decoded, err := url.PathUnescape(name); err == nil {
		name = decoded
	}
	return strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf && isAlnum(byte(r)) {
			return r
		}
		return '-'
	}, strings.ReplaceAll(name, `\`, ""))
}

// replace gives each home folder in a text to a function, and puts what that returns in its place.
func (f *homeFinder) replace(text string, with func(home string) string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		// The expressions are slow, and most lines have no path.
		if f.own != nil && strings.Contains(line, f.ownStart) {
			line = replaceMatches(line, f.own, f.ownAt, with)
		}
		if strings.Contains(line, "home") || strings.Contains(line, "sers") || strings.Contains(line, "SERS") {
			line = replaceMatches(line, f.usual, f.usualAt, with)
			line = replaceMatches(line, f.dashed, f.dashedAt, with)
		}
		if strings.Contains(line, "root") {
			line = replaceMatches(line, f.root, rootAt, with)
		}
		out.WriteString(line)
	}
	return out.String()
}

// replaceMatches replaces the part of each match that homeAt says is a home.
func replaceMatches(line string, pattern *regexp.Regexp, homeAt func(line string, match []int) span, with func(string) string) string {
	var out strings.Builder
	copied := 0
	for _, match := range pattern.FindAllStringSubmatchIndex(line, -1) {
		home := homeAt(line, match)
		if home.isEmpty() || home.start < copied {
			continue
		}
		out.WriteString(line[copied:home.start])
		out.WriteString(with(home.in(line)))
		copied = home.end
	}
	return out.String() + line[copied:]
}

func (*homeFinder) ownAt(line string, match []int) span {
	home := span{match[0], match[1]}
	isDashed := !strings.ContainsAny(home.in(line), `/\%&`)
	if !isDashed && !endsName(line, home.end) {
		return span{}
	}
	return home
}

var sharedFolders = words("shared public default")

func (f *homeFinder) usualAt(line string, match []int) span {
	var name span
	for i := 2; name.isEmpty(); i += 2 { // one of the groups matched
		name = span{match[i], match[i+1]}
	}
	name = withoutFullStop(line, name)
	user := withDashes(name.in(line))
	isAbsolute := !hasAnyPrefix(line[match[0]:], "home", "Users") && startsPath(line, match[0])
	if name.isEmpty() || sharedFolders.has(user) || !isAbsolute && !f.users[user] {
		return span{}
	}
	f.users[user] = true
	return span{match[0], name.end}
}

func (f *homeFinder) dashedAt(line string, match []int) span {
	home, nameStart := span{match[0], match[1]}, match[2]
	// Only a name that was seen before shows where it ends: -Users-jo-smith-app.
	for end := shortRunEnd(line, nameStart, isTokenByte); end > nameStart; end-- {
		if !isAlnum(byteAt(line, end)) && f.users[line[nameStart:end]] {
			return span{home.start, end}
		}
	}
	isWindows := strings.Contains(home.in(line), "-Users-")
	isFlag := byteAt(line, home.start-1) == '-' && byteAt(line, home.start-2) != '/' // --home-dir
	if line[home.start] != '-' && !isWindows || isFlag || !startsPath(line, home.start) {
		return span{}
	}
	return home
}

func rootAt(line string, match []int) span {
	isClosingTag := byteAt(line, match[0]-1) == '<'
	if isClosingTag || !startsPath(line, match[0]) || !endsName(line, match[1]) {
		return span{}
	}
	return span{match[0], match[1]}
}

// startsPath reports whether a place is not within a longer path or a URL. It may follow a flag or an escape.
func startsPath(line string, at int) bool {
	previous := byteAt(line, at-1)
	followsFlag := byteAt(line, at-2) == '-' && (at == 2 || isBlank(byteAt(line, at-3)))
	followsColour := previous == 'm' && byteAt(line, runStart(line, at-1, func(c byte) bool { return isDigit(c) || c == ';' })-1) == '['
	followsEllipsis := strings.HasSuffix(line[:at], "...")
	return followsFlag || followsColour || followsEllipsis || startsWord(line, at) && !isOneOf(previous, "_.~")
}

func endsName(line string, at int) bool {
	next, _ := utf8.DecodeRuneInString(line[at:])
	return !unicode.In(next, unicode.Latin, unicode.Digit) && next != '_' && next != '-'
}
