package tasks

import (
	"encoding/json"
	"strings"

	"lore/internal/transcript/loose"
)

// Until late 2025, a model wrote its calls into its reply, in tags that look like XML. Nothing in
// them is escaped, so no XML parser can read them.

var (
	elementStart = loose.Pattern(`<(thinking|execute_command|read_file|write_to_file|replace_in_file|apply_diff|insert_content|search_and_replace|` +
		`edit_file|apply_patch|search_files|list_files|list_code_definition_names|codebase_search|browser_action|web_fetch|use_mcp_tool|` +
		`access_mcp_resource|ask_followup_question|attempt_completion|plan_mode_respond|switch_mode|new_task|update_todo_list)>`)
	argumentStart = loose.Pattern(`<([a-z_]+)>`)
)

// cutElement finds a text's first call or piece of reasoning. The name is empty if there is none.
func cutElement(text string) (before, name, inside, after string) {
	at := elementStart().FindStringSubmatchIndex(text)
	if at == nil {
		return text, "", "", ""
	}
	name = text[at[2]:at[3]]
	inside, after, isClosed := strings.Cut(text[at[1]:], "</"+name+">")
	if !isClosed {
		return text, "", "", ""
	}
	return text[:at[0]], name, inside, after
}

// argumentsIn returns a call's arguments as JSON.
func argumentsIn(call string) []byte {
	arguments := map[string]string{}
	for {
		at := argumentStart().FindStringSubmatchIndex(call)
		if at == nil {
			break
		}
		name := call[at[2]:at[3]]
		call = call[at[1]:]
		if name == "args" || name == "file" { // Roo Code's wrappers around a path
			continue
		}
		end := strings.Index(call, "</"+name+">")
		if name == "content" || name == "diff" { // a file's text may have that tag too
			end = strings.LastIndex(call, "</"+name+">")
		}
		if end < 0 {
			break
		}
		if _, isRepeated := arguments[name]; !isRepeated {
			arguments[name] = valueOf(name, call[:end])
		}
		call = call[end:]
	}
	data, _ := json.Marshal(arguments) // strings always encode
	return data
}

func valueOf(name, text string) string {
	if name == "content" || name == "diff" {
		return strings.TrimPrefix(text, "\n")
	}
	return strings.TrimSpace(text)
}
