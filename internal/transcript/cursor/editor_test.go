package cursor

import (
	"slices"
	"strings"
	"testing"

	"lore/internal/index/ingest"
	"lore/internal/transcript/conformance"
)

func put(key, value string) string {
	return "INSERT INTO cursorDiskKV VALUES ('" + key + "', '" + value + "');"
}

// saved saves a message, and the chat with its first few messages.
func saved(count int, message string) string {
	headers := []string{`{"bubbleId":"b1"}`, `{"bubbleId":"b2"}`, `{"bubbleId":"b3"}`, `{"bubbleId":"b4"}`, `{"bubbleId":"b5"}`}[:count]
	bubble := "b" + string(rune('0'+count))
	return put("bubbleId:"+id+":"+bubble, `{"bubbleId":"`+bubble+`",`+message+`}`) + put("composerData:"+id,
		`{"name":"Feeding time","createdAt":1770000000000,"modelConfig":{"modelName":"gpt-5"},"blobEncryptionKey":"a key",`+
			`"fullConversationHeadersOnly":[`+strings.Join(headers, ",")+`]}`)
}

func TestTheEditor(t *testing.T) {
	database, workspace := conformance.InEditor(t, "Cursor", "globalStorage/state.vscdb"), conformance.InEditor(t, "Cursor", "workspaceStorage/abc/")
	const tables = "CREATE TABLE ItemTable (key TEXT UNIQUE, value); CREATE TABLE cursorDiskKV (key TEXT UNIQUE ON CONFLICT REPLACE, value);"
	steps := slices.Concat(
		[]conformance.Step{conformance.Write(workspace+"workspace.json", `{"folder":"file:///zoo"}`)},
		conformance.SQL(workspace+"state.vscdb", tables+`INSERT INTO ItemTable VALUES ('composer.composerData', '{"allComposers":[{"composerId":"`+id+`"}]}')`),
		conformance.SQL(database, tables+"INSERT INTO ItemTable VALUES ('cursorAuth/accessToken', 'a login'); INSERT INTO cursorDiskKV VALUES ('composerData:empty', NULL)",
			saved(1, `"type":1,"text":"feed the walrus"`),
			saved(2, `"type":2,"text":"Feed"`),
			saved(2, `"type":2,"text":"Feeding.","tokenCount":{"inputTokens":9,"outputTokens":2}`),
			saved(3, `"type":2,"toolFormerData":{"name":"run_terminal_cmd","status":"loading","rawArgs":"{\"command\":\"feed\"}"}`),
			saved(3, `"type":2,"toolFormerData":{"name":"run_terminal_cmd","status":"completed","rawArgs":"{\"command\":\"feed\"}","result":"{\"output\":\"no fish\",\"exitCodeV2\":3}"}`),
			put("composer.content.1", "eels\n")+put("composer.content.2", "fish\n")+saved(4, `"type":2,"toolFormerData":{"name":"edit_file_v2","status":"completed",`+
				`"params":"{\"relativeWorkspacePath\":\"menu\"}","result":"{\"beforeContentId\":\"composer.content.1\",\"afterContentId\":\"composer.content.2\"}"}`),
			saved(5, `"type":2,"toolFormerData":{"name":"edit_file","status":"completed","rawArgs":"{\"target_file\":\"menu\",\"code_edit\":\"// ... existing code\"}",`+
				`"result":"{\"diff\":{\"chunks\":[{\"diffString\":\"- fish\\n+ clams\",\"oldStart\":1}]}}"}`)),
		lines[:2]) // the editor writes a transcript of the same chat
	conformance.Run(t, conformance.Case{
		New: newAgent, Steps: steps, Prompt: "feed the", Secret: "walrus",
		AddUnknown: conformance.SQL(database, put("composerData:old", `{"conversation":[{"type":9}]}`))[0],
		Check: func(t *testing.T, ix *ingest.Indexer) {
			conformance.Expect(t, ix, conformance.Said, "title|Feeding time", "prompt|feed the walrus", "reply|Feeding.",
				"tool|feed|failed|Exit code 3\nno fish", "tool|menu\n-eels\n+fish|ok", "tool|menu\n-fish\n+clams|ok")
			conformance.Expect(t, ix, conformance.Spent, "gpt-5 1 9 2 0 0")
			conformance.Expect(t, ix, conformance.Edited, "/zoo/menu 2")
			if extract := conformance.Extracts(t, ix); strings.Contains(extract, "a key") || strings.Contains(extract, "a login") || !strings.Contains(extract, "walrus") {
				t.Errorf("the extract is %s", extract)
			}
		},
	})
}
