package vscode_test

import (
	"testing"

	"lore/internal/index/ingest"
	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/conformance"
	"lore/internal/transcript/vscode"
)

func newAgent(cfg *config.Config) transcript.Agent { return vscode.New(cfg) }

func TestConformance(t *testing.T) {
	workspace := conformance.InEditor(t, "Code", "workspaceStorage/abc/")
	log := workspace + "chatSessions/one.jsonl"
	const edit = `{"kind":"textEditGroup","uri":{"path":"/w/my shop/rate.txt"},"edits":[[` +
		`{"text":"stays","range":{"startLineNumber":1,"endLineNumber":1,"startColumn":1,"endColumn":6}},` +
		`{"text":"nine percent","range":{"startLineNumber":2,"endLineNumber":2,"startColumn":1,"endColumn":6}}]]}`
	steps := []conformance.Step{conformance.Write(workspace+"workspace.json", `{"folder":"vscode-remote://wsl%2Bubuntu/w/my%20shop"}`)}
	for _, line := range []string{
		`{"kind":0,"v":{"sessionId":"one","creationDate":1770000000000,"requests":[],"inputState":{"inputText":""}}}`,
		`{"kind":1,"k":["inputState","inputText"],"v":"an unsent draft"}`,
		`{"kind":2,"k":["requests"],"v":[{"requestId":"r1","timestamp":1770000000001,"modelId":"copilot/gpt-5","message":{"text":"fix the wombat"},"response":[]}]}`,
		`{"kind":2,"k":["requests",0,"response"],"v":[{"value":"Work"}]}`,
		`{"kind":2,"k":["requests",0,"response"],"i":0,"v":[{"value":"Working."},` + edit +
			`,{"kind":"toolInvocationSerialized","toolSpecificData":{"kind":"terminal","commandLine":{"original":"make"},"terminalCommandState":{"exitCode":2}}}]}`,
		`{"kind":1,"k":["requests",0,"result"],"v":{"metadata":{"toolCallRounds":[{"response":"Working.","toolCalls":[` +
			`{"id":"a","name":"insert_edit_into_file","arguments":"{\"filePath\":\"/w/my shop/rate.txt\",\"code\":\"stays\\n// ...existing code...\\nnine percent\"}"},` +
			`{"id":"b","name":"run_in_terminal","arguments":"{\"command\":\"make\"}"}]}],` +
			`"toolCallResults":{"a":{"content":[{"value":"Edited."}]},"b":{"content":[{"value":{"node":{"children":[{"text":"no "},{"text":"quokka"}]}}}]}}}}}`,
		`{"kind":1,"k":["requests",0,"completionTokens"],"v":7}`,
		`{"kind":1,"k":["requests",0,"promptTokens"],"v":90}`,
		`{"kind":2,"k":["requests"],"v":[{"requestId":"r2","timestamp":1770000000002,"message":"stop","response":[{"value":"See "},{"kind":"inlineReference","inlineReference":{"path":"/w/a.go"}}]}]}`,
		`{"kind":2,"k":["requests"],"v":[{"requestId":"r3","timestamp":1770000000003,"message":{"text":"again"},"result":{},"response":[` + edit +
			`],"modelTotals":[{"model":"gpt-4.1","inputTokens":30,"cachedTokens":20,"outputTokens":5}]}]}`,
		`{"kind":1,"k":["customTitle"],"v":"The wombat"}`,
		`{"kind":3,"k":["inputState"]}`,
	} {
		steps = append(steps, conformance.Append(log, line[:len(line)/2]), conformance.Append(log, line[len(line)/2:]+"\n"))
	}
	conformance.Run(t, conformance.Case{
		New: newAgent, Steps: steps, Prompt: "wombat", Secret: "quokka", AddUnknown: conformance.Append(log, `{"kind":9}`+"\n"),
		Check: func(t *testing.T, ix *ingest.Indexer) {
			conformance.Expect(t, ix, conformance.Said,
				"title|The wombat", "prompt|fix the wombat", "reply|Working.", "tool|/w/my shop/rate.txt\n+nine percent|ok|Edited.", "tool|make|failed|Exit code 2\nno quokka",
				"prompt|stop", "reply|See a.go", "prompt|again", "tool|/w/my shop/rate.txt\n+nine percent|ok")
			conformance.Expect(t, ix, conformance.Spent, "gpt-4.1 1 10 5 0 20", "gpt-5 1 90 7 0 0")
			conformance.Expect(t, ix, conformance.Edited, "/w/my shop/rate.txt 2")
			conformance.Expect(t, ix, "SELECT dir FROM session", "/w/my shop")
		},
	})
}
