package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff"
)

type jsonObject = map[string]any

// The kinds of session. A session's id ends in its kind, for whoever reads a failure.
const (
	claudeSession   = "claude"   // its results have a toolUseResult
	bareSession     = "bare"     // Claude Code without them
	subagentSession = "subagent" // Claude Code, whose subagent makes the edits
	codexSession    = "codex"
)

// A simSession writes the transcripts of one session.
type simSession struct {
	sim         *simulation
	id, kind    string
	file        string // where the next record goes
	transcripts map[string]string
	records     int
	lastUUID    any
}

// A fileChange is what one tool call does, or tries to.
type fileChange struct {
	path     string
	versions []string // the file before the call, and after each of its edits
	whole    bool     // it is written whole, if the agent has a tool for that
	fails    bool
}

func (c fileChange) before() string { return c.versions[0] }
func (c fileChange) after() string  { return c.versions[len(c.versions)-1] }

func (s *simulation) startSession() *simSession {
	s.sessions++
	s.wait(time.Hour)
	kind := pickOne(s.coder, []string{claudeSession, claudeSession, claudeSession, bareSession, subagentSession, codexSession, codexSession})
	a := &simSession{sim: s, id: fmt.Sprintf("%03d-%s", s.sessions, kind), kind: kind, transcripts: map[string]string{}}
	prompt := s.fill("Please VERB the NOUN of each NOUN before we VERB its NOUN.")
	if kind == codexSession {
		a.file = s.path(".codex/sessions/" + s.now.Format("2006/01/02/rollout-2006-01-02T15-04-05-") + a.id + ".jsonl")
		a.codexRecord("session_meta", jsonObject{"id": a.id, "cwd": s.repo})
		a.codexRecord("event_msg", jsonObject{"type": "user_message", "message": prompt})
		return a
	}
	folder := regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(s.repo, "-")
	stem := s.path(".claude/projects/" + folder + "/" + a.id)
	a.file = stem + ".jsonl"
	a.claudeRecord("user", prompt, nil)
	if kind == subagentSession {
		task := s.fill("Find where we VERB the NOUN, and change it.")
		a.claudeCall("Agent", jsonObject{"prompt": task}, "Launched.", false, jsonObject{"isAsync": true, "agentId": "a" + a.id})
		a.file, a.lastUUID = stem+"/subagents/agent-a"+a.id+".jsonl", nil
		a.claudeRecord("user", task, nil)
	}
	return a
}

func (a *simSession) record(fields jsonObject) {
	a.sim.wait(5 * time.Second)
	a.records++
	fields["timestamp"] = a.sim.now.Format("2006-01-02T15:04:05.000Z")
	line, err := json.Marshal(fields)
	a.sim.check(err)
	a.transcripts[a.file] += string(line) + "\n"
	a.sim.writeFile(a.file, a.transcripts[a.file])
}

func (a *simSession) nextID(prefix string) string {
	return fmt.Sprintf("%s-%s-%d", prefix, a.id, a.records)
}

// call records a tool call and its result.
func (a *simSession) call(change fileChange) {
	if a.kind == codexSession {
		a.applyPatch(change)
	} else {
		a.editWithClaude(change)
	}
}

func (a *simSession) codexRecord(kind string, payload jsonObject) {
	a.record(jsonObject{"type": kind, "payload": payload})
}

func (a *simSession) applyPatch(change fileChange) {
	patch := "*** Update File: " + change.path + "\n"
	for _, hunk := range structuredPatch(change) {
		patch += "@@\n" + strings.Join(hunk.Lines, "\n") + "\n"
	}
	if change.before() == "" {
		patch = "*** Add File: " + change.path + "\n" + strings.Join(structuredPatch(change)[0].Lines, "\n") + "\n"
	}
	output := "Exit code: 0\nWall time: 0 seconds\nOutput:\nSuccess. Updated the following files:\nM " + change.path + "\n"
	if change.fails {
		output = pickOne(a.sim.coder, []string{"patch rejected by user", "apply_patch verification failed: Failed to find expected lines"})
	}
	id := a.nextID("call")
	input := "*** Begin Patch\n" + patch + "*** End Patch\n"
	a.codexRecord("response_item", jsonObject{"type": "custom_tool_call", "call_id": id, "name": "apply_patch", "input": input})
	a.codexRecord("response_item", jsonObject{"type": "custom_tool_call_output", "call_id": id, "output": output})
}

func (a *simSession) claudeRecord(role string, content, report any) {
	uuid := a.nextID("uuid")
	fields := jsonObject{
		"type": role, "uuid": uuid, "parentUuid": a.lastUUID, "sessionId": a.id, "cwd": a.sim.repo,
		"message": jsonObject{"role": role, "content": content},
	}
	if strings.Contains(a.file, "/subagents/") {
		fields["isSidechain"], fields["agentId"] = true, "a"+a.id
	} else if report != nil && a.kind != bareSession {
		fields["toolUseResult"] = report
	}
	a.record(fields)
	a.lastUUID = uuid
}

func (a *simSession) claudeCall(tool string, input jsonObject, output string, isError bool, report any) {
	id := a.nextID("toolu")
	a.claudeRecord("assistant", []jsonObject{{"type": "tool_use", "id": id, "name": tool, "input": input}}, nil)
	a.claudeRecord("user", []jsonObject{{"type": "tool_result", "tool_use_id": id, "content": output, "is_error": isError}}, report)
}

func (a *simSession) editWithClaude(change fileChange) {
	path := filepath.Join(a.sim.repo, change.path)
	report := jsonObject{"filePath": path, "structuredPatch": structuredPatch(change)}
	var tool string
	var input jsonObject
	switch {
	case change.before() == "":
		tool, input = "Write", jsonObject{"content": change.after()}
		report["type"], report["content"], report["structuredPatch"] = "create", change.after(), []patchHunk{}
	case change.whole:
		tool, input = "Write", jsonObject{"content": change.after()}
		report["type"], report["content"], report["originalFile"] = "update", change.after(), change.before()
	case len(change.versions) == 2:
		tool, input = "Edit", a.replacement(change.before(), change.after())
		report["oldString"], report["newString"], report["originalFile"] = input["old_string"], input["new_string"], change.before()
	default:
		var edits []jsonObject
		for i, after := range change.versions[1:] {
			edits = append(edits, a.replacement(change.versions[i], after))
		}
		tool, input = "MultiEdit", jsonObject{"edits": edits}
		report["edits"], report["originalFileContents"] = edits, change.before()
	}
	input["file_path"] = path
	if !change.fails {
		a.claudeCall(tool, input, "The file "+path+" has been updated.", false, report)
		return
	}
	reason := pickOne(a.sim.coder, []string{
		"The user doesn't want to proceed with this tool use. The tool use was rejected.",
		"<tool_use_error>File has not been read yet. Read it first before writing to it.</tool_use_error>",
	})
	a.claudeCall(tool, input, reason, true, "Error: "+reason)
}

// replacement returns the strings of an Edit: what differs, with enough lines or words around it to be unique.
func (a *simSession) replacement(before, after string) jsonObject {
	shorter := min(len(before), len(after))
	head, tail := 0, 0 // how many bytes at each end the edit leaves out
	for head < shorter && before[head] == after[head] {
		head++
	}
	for head+tail < shorter && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	boundary := pickOne(a.sim.coder, []string{"\n", "\n", "\n "})
	for steps := a.sim.IntN(3); ; steps-- {
		head = strings.LastIndexAny(before[:max(head-1, 0)], boundary) + 1
		tail = max(tail-1, 0)
		tail -= max(strings.IndexAny(before[len(before)-tail:], boundary), 0)
		old := before[head : len(before)-tail]
		if steps <= 0 && strings.Index(before, old) == strings.LastIndex(before, old) {
			return jsonObject{"old_string": old, "new_string": after[head : len(after)-tail]}
		}
	}
}

type patchHunk struct {
	OldStart int      `json:"oldStart"`
	OldLines int      `json:"oldLines"`
	NewStart int      `json:"newStart"`
	NewLines int      `json:"newLines"`
	Lines    []string `json:"lines"`
}

func structuredPatch(change fileChange) (hunks []patchHunk) {
	marks := map[udiff.OpKind]string{udiff.Delete: "-", udiff.Insert: "+", udiff.Equal: " "}
	edits := udiff.Lines(change.before(), change.after())
	diff, _ := udiff.ToUnifiedDiff("", "", change.before(), edits, 3) // which fails only for edits that overlap
	for _, from := range diff.Hunks {
		hunk := patchHunk{OldStart: from.FromLine, NewStart: from.ToLine}
		for _, line := range from.Lines {
			hunk.Lines = append(hunk.Lines, marks[line.Kind]+strings.TrimSuffix(line.Content, "\n"))
			if line.Kind != udiff.Insert {
				hunk.OldLines++
			}
			if line.Kind != udiff.Delete {
				hunk.NewLines++
			}
		}
		hunks = append(hunks, hunk)
	}
	return hunks
}
