package aider

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"lore/internal/transcript"
	"lore/internal/transcript/emit"
	"lore/internal/transcript/loose"
	"lore/internal/transcript/snapshot"
)

// A line of a prompt and a line of a notice each begin with a mark, and end with two spaces. All
// else is a reply, which is not escaped: the spaces are all that tells its headings and quotations from them.
const promptMark, noticeMark = "#### ", "> "

func cutMarks(line, mark string) (text string, found bool) {
	text, hasMark := strings.CutPrefix(line, mark)
	text, hasEnd := strings.CutSuffix(text, "  \n")
	return text, hasMark && hasEnd
}

type reader struct {
	*snapshot.Draft
	model, format string
	hasAsked      bool

	prompt  []string
	reply   strings.Builder
	edits   edits  // that the last reply asked for
	command string // the id of a /test that has not said how it went
}

func readSession(d *snapshot.Draft, s *record) error {
	d.Batch.Dir, d.At.Dir = s.Folder, s.Folder
	r := &reader{Draft: d}
	start, rest, _ := strings.Cut(s.Markdown, "\n")
	if at, err := time.ParseInLocation(time.DateTime, strings.TrimSpace(strings.TrimPrefix(start, startLine)), time.Local); err == nil {
		d.At.Time = loose.Millis(at.UnixMilli()) // the only time that it has
	} else {
		rest = s.Markdown
	}
	for rest != "" && d.Err() == nil {
		rest = r.readNext(rest)
	}
	r.endPrompt()
	return nil // a reply waits for the notice that follows it
}

var longNotice = loose.Pattern(`^> [^\n]*[^ \n]\n(?:[^\n]*\n){0,400}?[^\n]*  \n`)

// readNext reads a line, or a notice of several, and returns what follows.
func (r *reader) readNext(text string) (rest string) {
	line := text[:strings.IndexByte(text, '\n')+1]
	if line == "" {
		return ""
	}
	if typed, isPrompt := cutMarks(line, promptMark); isPrompt {
		r.endReply()
		r.prompt = append(r.prompt, typed)
		return text[len(line):]
	}
	r.endPrompt()

	// A reply comes after a blank line. So a notice that follows another may have several lines.
	if r.reply.Len() == 0 || strings.HasPrefix(line, noticeMark+"Tokens: ") {
		line = cmp.Or(longNotice().FindString(text[:min(len(text), 1<<16)]), line)
	}
	if notice, isNotice := cutMarks(line, noticeMark); isNotice {
		r.endReply()
		r.readNotice(notice)
	} else {
		r.reply.WriteString(line)
	}
	return text[len(line):]
}

func (r *reader) next() { r.Begin(r.Batch.Session, r.At.Seq) }

func (r *reader) endPrompt() {
	if r.prompt == nil {
		return
	}
	text := strings.TrimSpace(strings.Join(r.prompt, "\n"))
	r.prompt, r.hasAsked = nil, true
	r.endCommand(transcript.Succeeded)
	r.next()
	switch word, argument, _ := strings.Cut(text, " "); {
	case text == "<blank>":
	case strings.HasPrefix(text, "!"):
		r.runs(text[1:], transcript.Ended)
	case word == "/run" && argument != "":
		r.runs(argument, transcript.Ended)
	case word == "/test" && argument != "":
		r.runs(argument, transcript.Pending)
		r.command = r.UID
	case (word == "/ask" || word == "/code" || word == "/architect") && argument != "":
		// Aider writes the argument again, as a prompt of its own.
	case strings.HasPrefix(word, "/") && !strings.ContainsAny(word[1:], "/."):
		r.Say(transcript.Command, text)
	default:
		r.Say(transcript.Prompt, text)
	}
}

// runs adds a command. Aider keeps neither its output nor its exit code.
func (r *reader) runs(command string, outcome transcript.Outcome) {
	m := emit.Call(r.UID, "run")
	m.Text, m.Call.Action, m.Call.Outcome = strings.TrimSpace(command), transcript.Shell, outcome
	r.AddCall(m)
}

// endCommand ends a /test. Aider adds its output to the chat only if it failed.
func (r *reader) endCommand(outcome transcript.Outcome) {
	if m := r.Call(r.command); m != nil {
		m.Call.Outcome = outcome
	}
	r.command = ""
}

var reasoning = loose.Pattern(`(?s)<thinking-content-\w+>(.*?)</thinking-content-\w+>`)

func (r *reader) endReply() {
	text := strings.TrimSpace(r.reply.String())
	r.reply.Reset()
	if text == "" || !r.hasAsked {
		return
	}
	r.next()
	for _, thought := range reasoning().FindAllStringSubmatch(text, -1) {
		r.Say(transcript.Thinking, thought[1])
	}
	text = reasoning().ReplaceAllString(text, "")
	r.Say(transcript.Reply, text)
	r.edits = editsIn(text, r.format == "whole")
}

var (
	modelNotice  = loose.Pattern(`^(?:Main m|M)odel: (\S+) with (\S+) edit format`)
	outputNotice = loose.Pattern(`^Added \d+ lines? of output to the chat`)
	keptNotice   = loose.Pattern(`^(Commit [0-9a-f]{7}|Removed: [0-9a-f]{7}|The LLM did not conform|litellm\.|\^C)`)
)

func (r *reader) readNotice(text string) {
	r.next()
	switch word, rest, _ := strings.Cut(text, " "); {
	case word == "Aider" && strings.HasPrefix(rest, "v"):
		r.Batch.ClientVersion = rest[1:]
	case modelNotice().MatchString(text):
		found := modelNotice().FindStringSubmatch(text)
		r.model, r.format = found[1], found[2]
	case word == "Tokens:":
		r.readUsage(rest)
	case strings.HasPrefix(text, "Applied edit to "):
		r.Add(r.edits.applied(strings.TrimPrefix(text, "Applied edit to ")))
	case word == "Running" && r.hasAsked: // a command that the model suggested
		r.runs(rest, transcript.Ended)
	case outputNotice().MatchString(text):
		r.endCommand(transcript.Failed)
	case keptNotice().MatchString(text) && r.hasAsked:
		r.Say(transcript.Notice, text)
	}
}

var (
	tokenCount  = loose.Pattern(`([\d.]{1,12})(k?) (sent|cache write|cache hit|received)`)
	messageCost = loose.Pattern(`\$([\d.]+) message`)
)

// readUsage reads such as "2.5k sent, 1.2k cache hit, 16 received. Cost: $0.01 message". Counts of a thousand or more are rounded.
func (r *reader) readUsage(text string) {
	counts := map[string]int64{}
	for _, found := range tokenCount().FindAllStringSubmatch(text, -1) {
		count, _ := strconv.ParseFloat(strings.TrimSuffix(found[1], "."), 64) // or it is 0
		if found[2] == "k" {
			count *= 1000
		}
		counts[found[3]] = int64(count + 0.5)
	}
	var usd float64
	if found := messageCost().FindStringSubmatch(text); found != nil {
		usd, _ = strconv.ParseFloat(found[1], 64)
	}
	at := r.At
	at.Seq = max(0, at.Seq-1) // it follows its reply
	tokens := transcript.Tokens{Input: counts["sent"], Output: counts["received"], CacheWrite5m: counts["cache write"], CacheRead: counts["cache hit"]}
	key := snapshot.UID(r.Batch.Session, len(r.Batch.Responses))
	r.Charge(transcript.Response{Position: at, Key: key, Model: r.model, Tariff: transcript.Approximate, Tokens: tokens.WithCacheApart()}, usd)
}
