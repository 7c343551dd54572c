//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
)

// An otherAPI plays a script through OpenAI's Responses or Chat Completions API, or the Gemini API.
type otherAPI struct {
	mu       sync.Mutex
	script   []turn
	requests []string
	replies  int
}

func (api *otherAPI) start(script []turn) {
	api.mu.Lock()
	defer api.mu.Unlock()
	api.script, api.requests = script, nil
}

func (api *otherAPI) take() []string {
	api.mu.Lock()
	defer api.mu.Unlock()
	return api.requests
}

// next leaves out of the script what a client asks on the side, such as a title. That comes without tools.
func (api *otherAPI) next(body []byte) (t turn, id int) {
	api.mu.Lock()
	defer api.mu.Unlock()
	api.replies++
	var request struct{ Tools []json.RawMessage }
	if _ = json.Unmarshal(body, &request); len(request.Tools) == 0 || len(api.requests) == len(api.script) {
		return turn{text: "Nothing more."}, api.replies
	}
	api.requests = append(api.requests, string(body))
	return api.script[len(api.requests)-1], api.replies
}

func (api *otherAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	t, id := api.next(body)
	events, end := geminiEvents(t), ""
	switch {
	case strings.HasSuffix(r.URL.Path, "/responses"):
		events = responsesEvents(t, id)
	case strings.HasSuffix(r.URL.Path, "/chat/completions"):
		events, end = chatEvents(t, id), "data: [DONE]\n\n"
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		data, _ := json.Marshal(event)
		fmt.Fprintf(w, "data: %s\n\n", data)
	}
	fmt.Fprint(w, end)
}

func chatEvents(t turn, id int) []map[string]any {
	type object = map[string]any
	delta, stop := object{"role": "assistant", "content": t.text}, "stop"
	if t.tool != "" {
		input, _ := json.Marshal(t.input)
		call := object{"index": 0, "id": fmt.Sprint("call_", id), "type": "function", "function": object{"name": t.tool, "arguments": string(input)}}
		delta, stop = object{"role": "assistant", "tool_calls": []object{call}}, "tool_calls"
	}
	chunk := func(choice object) object {
		return object{"id": fmt.Sprint("chat_", id), "object": "chat.completion.chunk", "created": 1, "model": "gpt-4.1", "choices": []object{choice}}
	}
	last := chunk(object{"index": 0, "delta": object{}, "finish_reason": stop})
	last["usage"] = object{"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}
	return []object{chunk(object{"index": 0, "delta": delta}), last}
}

// responsesEvents takes a tool as NAMESPACE.NAME or NAME. A tool's turn that has text is a custom tool's.
func responsesEvents(t turn, step int) []map[string]any {
	type object = map[string]any
	arguments, _ := json.Marshal(t.input)
	item := object{"type": "function_call", "call_id": fmt.Sprint("call_", step), "name": t.tool, "arguments": string(arguments)}
	switch namespace, name, isNested := strings.Cut(t.tool, "."); {
	case t.tool == "":
		item = object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": t.text}}}
	case t.text != "":
		item = object{"type": "custom_tool_call", "call_id": item["call_id"], "name": t.tool, "input": t.text}
	case isNested:
		item["namespace"], item["name"] = namespace, name
	}
	id := fmt.Sprint("resp_", step)
	return []object{
		{"type": "response.created", "response": object{"id": id}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": object{"id": id, "usage": object{"input_tokens": 100, "output_tokens": 20, "total_tokens": 120}}},
	}
}

func geminiEvents(t turn) []map[string]any {
	type object = map[string]any
	part := object{"text": t.text}
	if t.tool != "" {
		part = object{"functionCall": object{"name": t.tool, "args": t.input}}
	}
	return []object{{
		"candidates":    []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": 100, "candidatesTokenCount": 20, "totalTokenCount": 120},
	}}
}
