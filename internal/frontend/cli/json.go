package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"lore/internal/text/visible"
)

// emit writes a result: as JSON, with "stale" added, or by calling asText.
func emit[T any](a *app, result T, asText func()) error {
	return writeResult(a, result, asText, fmt.Sprintf(`,"stale":%t`, a.call.IsStale()))
}

// emitBare is [emit] for a result whose JSON has a form of its own.
func emitBare[T any](a *app, result T, asText func()) error {
	return writeResult(a, result, asText, "")
}

// followFormat makes --format json the same as --json, which goes with no other format.
func (a *app) followFormat(format string) error {
	if a.json && format != "text" && format != "json" {
		return usagef("--json and --format %s cannot both be given", format)
	}
	a.json = a.json || format == "json"
	return nil
}

func writeResult[T any](a *app, result T, asText func(), lastMember string) error {
	if !a.json {
		asText()
		return nil
	}
	var compact, indented bytes.Buffer
	encoder := json.NewEncoder(&compact)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(result); err != nil {
		return err
	}
	if lastMember != "" {
		compact.Truncate(compact.Len() - len("}\n"))
		compact.WriteString(lastMember + "}\n")
	}
	if err := json.Indent(&indented, compact.Bytes(), "", "  "); err != nil {
		return err
	}
	_, err := a.out.WriteString(escapeHidden(indented.String()))
	return err
}

// escapeHidden escapes the hidden characters that JSON allows bare. Its values stay the same.
func escapeHidden(document string) string {
	isHidden := func(r rune) bool { return r >= 0x7f && visible.IsHidden(r) }
	var escaped strings.Builder
	for {
		at := strings.IndexFunc(document, isHidden)
		if at < 0 {
			return escaped.String() + document
		}
		r, size := utf8.DecodeRuneInString(document[at:])
		escaped.WriteString(document[:at])
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&escaped, `\u%04x`, unit)
		}
		document = document[at+size:]
	}
}
