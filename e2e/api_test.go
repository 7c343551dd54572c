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

// A turn is a scripted reply: a tool call if it has a tool, else text.
type turn struct {
	text, tool string
	input      map[string]any
}

// A scriptedAPI stands in for the Messages API. A prompt that holds a script's key gets its turns in order.
type scriptedAPI struct {
	scripts map[string][]turn

	mu       sync.Mutex
	requests []string
	replies  int
}

// take returns the requests since it was last called.
func (api *scriptedAPI) take() []string {
	api.mu.Lock()
	defer api.mu.Unlock()
	requests := api.requests
	api.requests = nil
	return requests
}

func (api *scriptedAPI) next(body []byte) turn {
	var request struct {
		Messages []struct {
			Role    string
			Content json.RawMessage
		}
	}
	_ = json.Unmarshal(body, &request)
	var script []turn
	step := 0
	for _, m := range request.Messages {
		if m.Role == "assistant" {
			step++
		}
		for key, turns := range api.scripts {
			if m.Role == "user" && script == nil && strings.Contains(string(m.Content), key) {
				script, step = turns, 0
			}
		}
	}
	if step >= len(script) {
		return turn{text: "Nothing more."}
	}
	return script[step]
}

func (api *scriptedAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	api.mu.Lock()
	api.requests, api.replies = append(api.requests, string(body)), api.replies+1
	id := api.replies
	api.mu.Unlock()

	type object = map[string]any
	t := api.next(body)
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": t.text}, "end_turn"
	if t.tool != "" {
		input, _ := json.Marshal(t.input)
		block = object{"type": "tool_use", "id": fmt.Sprint("toolu_", id), "name": t.tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": string(input)}, "tool_use"
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range []object{
		{"type": "message_start", "message": object{
			"id": fmt.Sprint("msg_", id), "type": "message", "role": "assistant", "model": "claude-sonnet-4-6", "content": []any{}, "usage": object{"input_tokens": 10, "output_tokens": 1},
		}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": object{"output_tokens": 5}},
		{"type": "message_stop"},
	} {
		data, _ := json.Marshal(event)
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], data)
	}
}
