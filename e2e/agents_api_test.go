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

// An otherAPI plays one script through OpenAI's Responses API or the Gemini API.
type otherAPI struct {
	script []turn

	mu       sync.Mutex
	requests []string
}

func (api *otherAPI) take() []string {
	api.mu.Lock()
	defer api.mu.Unlock()
	requests := api.requests
	api.requests = nil
	return requests
}

func (api *otherAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	api.mu.Lock()
	step := min(len(api.requests), len(api.script)-1)
	api.requests = append(api.requests, string(body))
	api.mu.Unlock()

	events := geminiEvents(api.script[step])
	if strings.HasSuffix(r.URL.Path, "/responses") {
		events = responsesEvents(api.script[step], step)
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		data, _ := json.Marshal(event)
		fmt.Fprintf(w, "data: %s\n\n", data)
	}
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
