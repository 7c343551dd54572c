package claude

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lore/internal/text/jsonscan"
	"lore/internal/transcript"
	"lore/internal/transcript/calls"
	"lore/internal/transcript/jsonl"
)

type result struct {
	uid         string
	offset      int64
	output      string
	preview     string
	longFile    string
	outcome     transcript.Outcome
	answers     string
	notes       string // that the user added to the answers
	spawned     string
	taskID      string
	status      string
	evidence    transcript.Evidence
	onlyPreview bool
	bare        bool // an error that the client did not mark as the tool's own
}

func (r *reader) readResult(b *block) { r.closeCall(b.id.String(), r.toolResult(&r.record, b)) }

func (r *reader) toolResult(rec *record, b *block) result {
	res := result{
		output:  stripTags(contentText(b.content), "system-reminder"),
		outcome: transcript.Succeeded, answers: formatAnswers(rec.answers), spawned: rec.spawned.String(),
		notes: formatNotes(rec.annotations, rec.answers), taskID: rec.taskID.String(), status: rec.status.String(),
	}
	if !rec.hasOtherResult(b.id.String()) {
		res.evidence = transcript.Evidence{Hunks: scanHunks(rec.patch), Creates: rec.createsFile}
		if res.evidence.Hunks == nil && len(rec.originalFile) > 0 { // else it is not worth decoding
			res.evidence.Old = transcript.Copy{Text: rec.originalFile.String(), Known: true}
		}
	}
	res.evidence.Creates = res.evidence.Creates || strings.HasPrefix(res.output, "File created successfully")
	if startsWithTag(res.output, "persisted-output") {
		res.output = tagText(res.output, "persisted-output")
		if ends, longFile, ok := r.persistedOutput(res.output); ok {
			res.output, res.preview, res.longFile = ends, res.output, longFile
		} else {
			res.onlyPreview = true
		}
	}
	if strings.HasPrefix(res.output, "Command running in background") {
		res.outcome = transcript.Started
	}
	if b.isError {
		res.outcome = transcript.Failed
		if rec.isDenied || IsRefusal(res.output) {
			res.outcome = transcript.Refused
		}
		res.bare = !startsWithTag(res.output, "tool_use_error")
		if !res.bare {
			res.output = tagText(res.output, "tool_use_error")
		}
	}
	return res
}

// hasOtherResult reports whether a record answers several calls. It has one toolUseResult, which is then of no use.
func (r *record) hasOtherResult(callID string) bool {
	return slices.ContainsFunc(r.message.blocks, func(b block) bool { return b.kind.Is("tool_result") && !b.id.Is(callID) })
}

func shellEscapeResult(body string) result {
	return result{output: strings.TrimSpace(tagText(body, "bash-stdout") + "\n" + tagText(body, "bash-stderr")), outcome: transcript.Succeeded}
}

// IsRefusal reports whether a tool's error says that the user or a rule did not allow it.
func IsRefusal(output string) bool {
	return strings.Contains(output, "\n"+interruptMarker) || slices.ContainsFunc([]string{
		"The user doesn't want to", interruptMarker, "Claude requested permissions to", "Permission to use",
		"This command requires approval", "This Bash command contains multiple operations",
	}, func(prefix string) bool { return strings.HasPrefix(output, prefix) })
}

// applyTo completes the call. Words of the user's own are moved out of the output and
// returned, so that they rank as the user's and are kept whole.
func (res result) applyTo(call *transcript.Call) (answer string) {
	call.Output, call.Preview, call.Outcome, call.Spawned = res.output, res.preview, res.outcome, res.spawned
	call.ResultUID, call.ResultOffset, call.OnlyPreview = res.uid, res.offset, res.onlyPreview
	call.LongOutputFile = res.longFile
	if call.Name == "Workflow" {
		call.Spawned = res.taskID // which its report will name
	}
	switch {
	case res.outcome == transcript.Refused && call.Name != "":
		call.Output, answer, _ = strings.Cut(res.output, "To tell you how to proceed, the user said:")
	case res.outcome == transcript.Failed && isPlanTool(call.Name) && res.bare:
		// Release 1.0 gives the reason for rejecting a plan with nothing around it.
		call.Output, call.Outcome, answer = "", transcript.Refused, res.output
	case res.outcome == transcript.Succeeded && call.Name == "AskUserQuestion":
		call.Output, answer = "", res.answers
		if answer == "" {
			answer = strings.TrimPrefix(res.output, "User has answered your questions:")
		}
	}
	return strings.TrimSpace(answer)
}

func formatAnswers(answers []byte) string {
	if answers == nil {
		return ""
	}
	var lines strings.Builder
	s := jsonscan.New(answers)
	for question := range s.Fields() {
		lines.WriteString(strings.ToValidUTF8(string(question), "\uFFFD") + "\n→ ")
		if answer := calls.Flatten(s.Raw()); answer != "" {
			lines.WriteString(answer + "\n")
		}
	}
	return lines.String()
}

// formatNotes leaves out a note that is itself the answer.
func formatNotes(annotations, answers []byte) string {
	if annotations == nil {
		return ""
	}
	var notes []string
	s := jsonscan.New(annotations)
	for question := range s.Fields() {
		asked := string(question)
		note := field(s.Raw(), "notes").String()
		if !strings.Contains(field(answers, asked).String(), note) {
			notes = append(notes, note)
		}
	}
	return strings.Join(notes, paragraphBreak)
}

// writtenInOutput finds what the user wrote in a result that [result.applyTo] leaves in the call's
// output. It cannot move it, since the output is part of a fingerprint that other stores have.
func writtenInOutput(call *transcript.Call) (transcript.Type, string) {
	switch {
	case call.Outcome == transcript.Refused:
		_, reason, _ := strings.Cut(call.Output, "The user provided the following reason for the rejection:")
		return transcript.Answer, strings.TrimSpace(reason)
	case call.Outcome == transcript.Succeeded && isPlanTool(call.Name):
		_, plan, _ := strings.Cut(call.Output, "## Approved Plan (edited by user):")
		return transcript.Plan, strings.TrimSpace(plan)
	}
	return 0, ""
}

// contentText returns the text of content that is a string or a list of blocks.
func contentText(content []byte) string {
	if len(content) > 1 && content[0] == '"' {
		return text(content[1 : len(content)-1]).String()
	}
	return joinBlocks(scanBlocks(jsonscan.New(content), nil), "text")
}

// persistedOutput returns the two ends of the file that a preview stands for, if it
// is still there, and its path if it has a middle too. Only the file's base name is
// taken from the transcript, and no symbolic link is followed,
// so nothing outside the session's folder is read.
func (r *reader) persistedOutput(preview string) (ends, longFile string, ok bool) {
	_, recorded, _ := strings.Cut(preview, "saved to: ")
	recorded, _, _ = strings.Cut(recorded, "\n")
	dir := r.resultsDir()
	path := filepath.Join(dir, recorded[strings.LastIndexAny(recorded, `/\`)+1:])
	for _, p := range []string{dir, path} {
		if info, err := os.Lstat(p); err != nil || info.Mode()&os.ModeSymlink != 0 {
			return "", "", false
		}
	}
	ends, isAll, err := readEnds(path)
	if !isAll {
		longFile = path
	}
	return strings.ToValidUTF8(ends, "\uFFFD"), longFile, err == nil
}

// readEnds reads far more of each end than is kept, so that redaction sees any
// secret that reaches into the kept part whole.
func readEnds(path string) (ends string, isAll bool, err error) {
	const end = 64 << 10
	file, info, err := jsonl.OpenRegular(path)
	if err != nil {
		return "", false, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.MultiReader(
		io.NewSectionReader(file, 0, end), io.NewSectionReader(file, max(end, info.Size()-end), end)))
	return string(data), info.Size() <= 2*end, err
}
