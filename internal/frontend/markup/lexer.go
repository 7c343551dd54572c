package markup

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"time"

	// Version 3, though an alpha: it starts in about 1 ms where version 2 takes 4.7, and every hook pays that.
	"github.com/alecthomas/chroma/v3"
	"github.com/alecthomas/chroma/v3/lexers"
	"golang.org/x/time/rate"
)

// The lexers are regular expressions that backtrack, so some text takes them very long. Past any of
// these bounds code is shown plain.
const (
	longestColoured = 256 << 10
	timeForOneBlock = 2 * time.Second
)

// lexingTime bounds a page of many slow blocks. It counts microseconds, and a quarter
// of a second comes back with each second that passes.
var lexingTime = rate.NewLimiter(250_000, 8_000_000)

// hasLexingTime asks for half of it, so that one slow block cannot follow another at once.
func hasLexingTime() bool { return lexingTime.Tokens() > float64(lexingTime.Burst())/2 }

// lexerOfLanguage takes a name, an alias or a file's extension, and returns nil for an unknown one.
// chroma's own lookups take milliseconds, as they try each pattern with a dozen suffixes of backups.
func lexerOfLanguage(language string) chroma.Lexer {
	if language == "" {
		return nil
	}
	language = strings.ToLower(language)
	for _, lexer := range lexers.GlobalLexerRegistry.Lexers {
		if config := lexer.Config(); strings.EqualFold(config.Name, language) || slices.Contains(config.Aliases, language) {
			return lexer
		}
	}
	return lexerOfFile("file." + language)
}

// lexerOfFile takes a path of any system, and returns nil for an unknown kind of file.
func lexerOfFile(filename string) (best chroma.Lexer) {
	const longestName = 255
	name := filename[strings.LastIndexAny(filename, `/\`)+1:]
	if name == "" || len(name) > longestName {
		return nil
	}
	matches := func(pattern string) bool {
		isMatch, _ := path.Match(pattern, name) // a bad pattern matches nothing
		return isMatch
	}
	priority := func(lexer chroma.Lexer) float32 { return cmp.Or(lexer.Config().Priority, 1) }
	for _, lexer := range lexers.GlobalLexerRegistry.Lexers {
		if slices.ContainsFunc(lexer.Config().Filenames, matches) && (best == nil || priority(lexer) > priority(best)) {
			best = lexer
		}
	}
	return best
}

// A piece is a stretch of code in one colour. The class of plain text is "".
type piece struct{ class, text string }

// piecesOf divides code into pieces that add up to exactly the code. The lexer may be nil.
func piecesOf(code string, lexer chroma.Lexer) []piece {
	plain := []piece{{text: code}}
	if lexer == nil || code == "" || len(code) > longestColoured || !hasLexingTime() {
		return plain
	}
	start := time.Now()
	defer func() {
		lexingTime.ReserveN(time.Now(), min(int(time.Since(start).Microseconds()), lexingTime.Burst()))
	}()
	ctx, cancel := context.WithTimeout(context.Background(), timeForOneBlock)
	defer cancel()
	// Some lexers read everything before they yield a token, so the wait must be able to end without them.
	lexed := make(chan []piece, 1)
	go func() { lexed <- lex(ctx, code, lexer) }()
	select {
	case pieces := <-lexed:
		return pieces
	case <-ctx.Done():
		return plain
	}
}

// lex leaves plain whatever follows the point where the lexer fails, runs out of time or alters the text.
func lex(ctx context.Context, code string, lexer chroma.Lexer) (pieces []piece) {
	class, start, end := "", 0, 0 // of the piece that is growing
	defer func() {
		_ = recover() // chroma panics when one of its patterns times out
		pieces = append(pieces, piece{class, code[start:end]}, piece{text: code[end:]})
	}()
	// Many rules need the end of their line. The default options would turn "\r\n" into "\n".
	tokens, err := lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, code+"\n")
	if err != nil {
		return nil
	}
	for token := range tokens {
		text := token.Value[:min(len(token.Value), len(code)-end)]
		if ctx.Err() != nil || !strings.HasPrefix(code[end:], text) {
			break
		}
		if next := classOf(token.Type); next != class && text != "" {
			pieces = append(pieces, piece{class, code[start:end]})
			class, start = next, end
		}
		end += len(text)
	}
	return pieces
}

// classOf sorts chroma's hundred types of token into the few that code.css colours.
func classOf(t chroma.TokenType) string {
	switch {
	case t.InCategory(chroma.Keyword), t.InSubCategory(chroma.CommentPreproc), t == chroma.OperatorWord:
		return "keyword"
	case t.InCategory(chroma.Comment):
		return "comment"
	case t.InCategory(chroma.Literal):
		return "literal"
	}
	switch t {
	case chroma.NameFunction, chroma.NameClass, chroma.NameBuiltin, chroma.NameTag, chroma.NameAttribute, chroma.NameDecorator,
		chroma.GenericHeading, chroma.GenericSubheading:
		return "symbol"
	}
	return ""
}
