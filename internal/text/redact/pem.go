package redact

import "strings"

const (
	dashes     = "-----"
	longestKey = 32 << 10
)

// pemRules match the body of a private key, from the line that begins it or the one that ends it.
func pemRules() []rule {
	var rules []rule
	for _, marker := range [...]string{"KEY" + dashes, "KEY BLOCK" + dashes} {
		rules = append(rules, rule{marker: marker, find: func(s string, at int) span {
			labelStart := runStart(s, at, func(c byte) bool { return isUpper(c) || isDigit(c) || c == ' ' })
			label := s[labelStart:at]
			switch {
			case !strings.HasSuffix(label, "PRIVATE "):
				return span{}
			case strings.Contains(label, "BEGIN "):
				return keyAfter(s, at+len(marker))
			case strings.Contains(label, "END "):
				return keyBefore(s, runStart(s, labelStart, func(c byte) bool { return c == '-' }))
			}
			return span{}
		}})
	}
	return rules
}

// keyAfter matches all up to the END line. Without one, as in output that was cut short, the
// body runs for as long as lines hold a long base64 word.
func keyAfter(s string, start int) span {
	body := s[start:min(len(s), start+longestKey)]
	if next := strings.Index(body, dashes); next >= 0 {
		isEnded := strings.HasPrefix(strings.TrimLeft(body[next:], "-"), "END")
		body = body[:next]
		if isEnded && (hasBase64Word(body) || isShortBase64(body)) {
			return span{start, start + next}
		}
	}
	const longestHeaders = 200
	end, lineEnd := start, start
	for line := range strings.Lines(body) {
		lineStart := lineEnd
		lineEnd += len(line)
		if hasBase64Word(line) {
			end = lineStart + len(strings.TrimRight(line, "\r\n"))
		} else if end > start || lineEnd-start > longestHeaders {
			break
		}
	}
	return span{start, end}
}

// keyBefore matches the lines before an END line, as in the output of tail.
func keyBefore(s string, endLine int) span {
	from := max(0, endLine-longestKey)
	if previous := strings.LastIndex(s[from:endLine], dashes); previous >= 0 {
		from += previous + len(dashes)
	}
	end := from + strings.LastIndexByte(s[from:endLine], '\n')
	start := end
	for lineEnd := end; lineEnd > from; {
		lineStart := from + strings.LastIndexByte(s[from:lineEnd], '\n') + 1
		line := strings.TrimSpace(s[lineStart:lineEnd])
		if hasBase64Word(line) && !strings.Contains(line, " ") {
			start = lineStart
		} else if lineEnd != end { // the last line may be short
			break
		}
		lineEnd = lineStart - 1
	}
	return span{start, end}
}

func hasBase64Word(text string) bool {
	const shortest = 20
	for start := 0; start < len(text); {
		end := runEnd(text, start, isBase64)
		if end-start >= shortest {
			return true
		}
		start = end + 1
	}
	return false
}

// isShortBase64 reports whether text is what is left of a key that somebody shortened.
func isShortBase64(text string) bool {
	text = strings.TrimSpace(strings.ReplaceAll(text, `\n`, ""))
	return text != "" && all(text, isBase64)
}
