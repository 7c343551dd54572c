package main

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// byHuman is the author of a line that no session wrote.
const byHuman = ""

// A codeLine is a line of made-up TypeScript, with the truth about it.
type codeLine struct {
	depth   int
	text    string // not indented, and in double quotes
	author  string // a session's id, or byHuman
	written time.Time
	event   string // the last that touched it
}

// A codeFile is never changed in place, so a copy of one is a snapshot.
type codeFile struct {
	lines         []codeLine
	indent, quote string
	trailingComma bool
}

// formatted returns line i in the file's style.
func (f codeFile) formatted(i int) string {
	line := f.lines[i]
	text := strings.ReplaceAll(line.text, `"`, f.quote)
	endsList := i+1 < len(f.lines) && f.lines[i+1].depth < line.depth
	if endsList && !f.trailingComma {
		text = strings.TrimSuffix(text, ",")
	}
	return strings.Repeat(f.indent, line.depth) + text
}

func (f codeFile) String() string {
	var text strings.Builder
	for i := range f.lines {
		text.WriteString(f.formatted(i) + "\n")
	}
	return text.String()
}

// A lineSpan runs from start up to end, which it leaves out. An empty one is a place to insert.
type lineSpan struct{ start, end int }

func (f codeFile) replace(span lineSpan, lines []codeLine) codeFile {
	f.lines = slices.Concat(f.lines[:span.start], lines, f.lines[span.end:])
	return f
}

// functions finds each function, with the blank line and the comment above it.
func (f codeFile) functions() (spans []lineSpan) {
	start := 0
	for i, line := range f.lines {
		if strings.HasPrefix(line.text, "import ") {
			start = i + 1
		} else if line.depth == 0 && line.text == "}" {
			spans = append(spans, lineSpan{start, i + 1})
			start = i + 1
		}
	}
	return spans
}

var longCall = regexp.MustCompile(`^([^(]{20,}\()(.+, .+)\);$`)

// wrapCalls puts each argument of a long call on a line of its own.
func wrapCalls(lines []codeLine) (wrapped []codeLine) {
	for _, line := range lines {
		call := longCall.FindStringSubmatch(line.text)
		if call == nil {
			wrapped = append(wrapped, line)
			continue
		}
		opening, argument, closing := line, line, line
		opening.text, closing.text = call[1], ");"
		argument.depth++
		wrapped = append(wrapped, opening)
		for text := range strings.SplitSeq(call[2], ", ") {
			argument.text = text + ","
			wrapped = append(wrapped, argument)
		}
		wrapped = append(wrapped, closing)
	}
	return wrapped
}

// joinCalls undoes wrapCalls, except where the joined line would have two authors.
func joinCalls(lines []codeLine) (joined []codeLine) {
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		if strings.HasSuffix(line.text, "(") {
			count := slices.IndexFunc(lines[i:], func(l codeLine) bool { return l.text == ");" })
			rest := lines[i+1 : i+1+count]
			if !slices.ContainsFunc(rest, func(l codeLine) bool { return l.author != line.author }) {
				for _, part := range rest {
					line.text += strings.ReplaceAll(part.text, ",", ", ")
				}
				line.text = strings.Replace(line.text, ", );", ");", 1)
				i += count
			}
		}
		joined = append(joined, line)
	}
	return joined
}

var (
	codeNouns = strings.Fields("account address basket batch carrier coupon customer depot discount invoice ledger " +
		"parcel payment pickup receipt refund route shelf shipment supplier tariff ticket voucher warehouse")
	codeVerbs = strings.Fields("apply audit build cancel check collect fetch load merge parse price queue renew resolve split verify")

	// codeSlot finds what is filled in at random. codeWord finds what an edit of one line changes.
	codeSlot = regexp.MustCompile(`NOUN|Noun|VERB|NUMBER`)
	codeWord = regexp.MustCompile(`\b(\d+|` + strings.Join(codeNouns, "|") + `)\b`)

	distinctiveCode = []string{
		`const NOUNNoun = await VERBNoun(ctx, NOUN.NOUNId, "NOUN-NOUN", NUMBER);`,
		"const [NOUN, err] = await store.VERBNoun(NOUN.id, options.NOUNLimit);\nif (err !== null) {\n\treturn err;\n}",
		"// The NOUN may lack a NOUN, so VERB its NOUN first.\nNOUN.NOUNCount = VERBNoun(NOUN) ?? NUMBER;",
		"if (NOUN.NOUNTotal > NUMBER) {\n\tthrow new RangeError(\"cannot VERB the NOUN of this NOUN\");\n}",
		"for (const NOUN of NOUN.NOUNList) {\n\tif (!NOUN.hasNoun) {\n\t\tcontinue;\n\t}\n\tresults.push(VERBNoun(NOUN, NUMBER));\n}",
		"const NOUNNoun = {\n\tkind: \"NOUN\",\n\tNOUNLimit: NUMBER,\n\tNOUNNoun: VERBNoun(NOUN.NOUNId),\n};",
		"\nmetrics.NOUN.record(\"NOUN.VERB\", NOUN.NOUNCount, NUMBER);",
	}
	commonCode = []string{
		"if (err !== null) {\n\treturn err;\n}",
		"if (!ctx.user) {\n\treturn null;\n}",
		"const results = [];",
		"\nawait tx.commit();",
		"const tx = await store.beginTransaction(ctx);",
		"if (ctx.signal.aborted) {\n\tthrow new Error(\"the request was cancelled\");\n}",
	}
)

// A coder makes up code. Its lines have no author yet.
type coder struct{ *rand.Rand }

func pickOne[T any](c coder, items []T) T { return items[c.IntN(len(items))] }

func (c coder) percent(chance int) bool { return c.IntN(100) < chance }

func (c coder) fill(template string) string {
	return codeSlot.ReplaceAllStringFunc(template, func(slot string) string {
		switch slot {
		case "VERB":
			return pickOne(c, codeVerbs)
		case "NUMBER":
			return strconv.Itoa(c.IntN(900))
		case "Noun":
			noun := pickOne(c, codeNouns)
			return strings.ToUpper(noun[:1]) + noun[1:]
		}
		return pickOne(c, codeNouns)
	})
}

func (c coder) lines(depth int, template string) (lines []codeLine) {
	for text := range strings.SplitSeq(c.fill(template), "\n") {
		line := codeLine{text: strings.TrimLeft(text, "\t")}
		if text != "" {
			line.depth = depth + strings.Count(text, "\t")
		}
		lines = append(lines, line)
	}
	return lines
}

func (c coder) statement() []codeLine {
	lines := c.lines(1, pickOne(c, distinctiveCode))
	if c.percent(20) {
		return wrapCalls(lines)
	}
	return lines
}

func (c coder) function() []codeLine {
	lines := c.lines(0, "\n// Will VERB each NOUN that a NOUN has in its NOUN.\nexport async function VERBNounNoun(ctx, NOUN, options) {")
	for range 2 + c.IntN(3) {
		lines = append(lines, c.statement()...)
		if c.percent(30) {
			lines = append(lines, c.lines(1, pickOne(c, commonCode))...)
		}
	}
	result := pickOne(c, []string{"null", "results", "VERBNoun(NOUN, NOUN.NOUNId)"})
	return append(lines, c.lines(0, fmt.Sprintf("\treturn %s;\n}", result))...)
}

func (c coder) module() []codeLine {
	imports := c.lines(0, "import { store } from \"./store\";\nimport { VERBNoun, VERBNoun } from \"./NOUN\";")
	return slices.Concat(imports, c.function(), c.function(), c.function())
}

// reword changes one word or number of a line that has a codeWord.
func (c coder) reword(line codeLine) codeLine {
	word := pickOne(c, codeWord.FindAllStringIndex(line.text, -1))
	old := line.text[word[0]:word[1]]
	slot := "NUMBER"
	if slices.Contains(codeNouns, old) {
		slot = "NOUN"
	}
	other := old
	for other == old {
		other = c.fill(slot)
	}
	line.text = line.text[:word[0]] + other + line.text[word[1]:]
	return line
}

func (c coder) placeForFunction(f codeFile) lineSpan {
	end := pickOne(c, f.functions()).end
	return lineSpan{end, end}
}

func (c coder) placeForStatement(f codeFile) lineSpan {
	var places []lineSpan
	for i, line := range f.lines {
		if line.depth == 1 && startsStatement.MatchString(line.text) {
			places = append(places, lineSpan{i, i})
		}
	}
	return pickOne(c, places)
}

var startsStatement = regexp.MustCompile(`^(const|for|return|//) `)

// lineToReword picks a line below the imports.
func (c coder) lineToReword(f codeFile) lineSpan {
	var spans []lineSpan
	for i := f.functions()[0].start; i < len(f.lines); i++ {
		if codeWord.MatchString(f.lines[i].text) {
			spans = append(spans, lineSpan{i, i + 1})
		}
	}
	return pickOne(c, spans)
}
