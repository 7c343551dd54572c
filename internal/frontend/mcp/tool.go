package mcp

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"lore/internal/frontend/render"
	"lore/internal/frontend/terminal"
	"lore/internal/service"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

type server struct {
	Options
	sdk     *sdk.Server
	life    context.Context
	started time.Time

	// Calls take turns, or all but one of a burst would find the index locked and answer stale.
	turn chan struct{}
}

// An access is the most that a tool does.
type access int

const (
	reads access = iota
	adds
	deletes
)

// choices are the words that parameters take, by the parameter's name.
type choices map[string][]string

type tool struct {
	name, about string
	access      access
	choices     choices
}

type handler[In, Out any] func(context.Context, *service.Call, In) (Out, error)

// addText adds a tool whose result is one block of text.
func addText[In any](s *server, t tool, run handler[In, string]) {
	add(s, t, func(ctx context.Context, _ *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
		text, warnings, err := runTool(ctx, s, run, in)
		if err != nil {
			return nil, nil, err
		}
		if warnings != "" && s.Tools == Default { // a predecessor's results are parsed
			text += "\n" + clip(strings.TrimSpace(warnings), longestRemark)
		}
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}, nil, nil
	})
}

// addStructured adds a tool whose result is an object.
func addStructured[In, Out any](s *server, t tool, run handler[In, Out]) {
	add(s, t, func(ctx context.Context, _ *sdk.CallToolRequest, in In) (*sdk.CallToolResult, Out, error) {
		out, _, err := runTool(ctx, s, run, in)
		return nil, out, err
	})
}

func add[In, Out any](s *server, t tool, handle sdk.ToolHandlerFor[In, Out]) {
	if s.Only != "" && (s.Only == Reading) != (t.access == reads) {
		return
	}
	schema, err := jsonschema.For[In](nil)
	if err != nil {
		panic(err) // In is a type that JSON cannot hold
	}
	for name, words := range t.choices {
		for _, choice := range words {
			schema.Properties[name].Enum = append(schema.Properties[name].Enum, choice)
		}
	}
	if s.Tools != Default || strings.HasPrefix(t.name, "locallore_") {
		schema.AdditionalProperties = nil // the predecessors ignore what they do not know
	}
	hints := &sdk.ToolAnnotations{ReadOnlyHint: t.access == reads, OpenWorldHint: new(false)}
	if t.access != reads {
		hints.DestructiveHint = new(t.access == deletes)
	}
	sdk.AddTool(s.sdk, &sdk.Tool{Name: t.name, Description: t.about, InputSchema: schema, Annotations: hints}, handle)
}

// runTool runs a tool as a call of the service. Whatever goes wrong becomes the tool's error.
func runTool[In, Out any](ctx context.Context, s *server, run handler[In, Out], in In) (out Out, warnings string, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return out, "", ctx.Err()
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("lore has a bug: %v; try other parameters, or the lore command", cause)
		}
		if err != nil {
			err = errors.New(clip(service.Explain(err, word), longestRemark))
		}
	}()
	var warned strings.Builder
	lines := terminal.NewPlainOutput(&warned)
	call := s.Service.Begin(render.Listener(func(message string) { render.Warning(lines, message) }))
	defer func() {
		if err := call.End(); err != nil {
			call.Warn(err.Error())
		}
		_ = lines.Flush() // a Builder takes everything
		warnings = warned.String()
	}()
	out, err = run(ctx, call, in)
	return out, warnings, err
}
