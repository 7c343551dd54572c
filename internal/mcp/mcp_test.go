package mcp_test

import (
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"lore/internal/mcp"
)

// The tools are tested through the program, in cmd/lore. These are what it cannot be made to do.

func connect(t *testing.T, options mcp.Options) *sdk.ClientSession {
	t.Helper()
	near, far := sdk.NewInMemoryTransports()
	if _, err := mcp.NewServer(t.Context(), options).Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return session
}

// A brokenHost panics at all but its end.
type brokenHost struct {
	mcp.Host
	ended chan bool
}

func (h brokenHost) End() string {
	h.ended <- true
	return ""
}

func TestPanicIsAToolError(t *testing.T) {
	host := brokenHost{ended: make(chan bool, 2)}
	session := connect(t, mcp.Options{Tools: mcp.Default, Begin: func() mcp.Host { return host }})
	for range 2 {
		result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "status"})
		if err != nil || !result.IsError || !strings.Contains(result.Content[0].(*sdk.TextContent).Text, "lore has a bug") {
			t.Fatalf("got %+v, %v", result, err)
		}
	}
	if len(host.ended) != 2 {
		t.Errorf("%d of 2 hosts were ended", len(host.ended))
	}
}

func TestReadOnlyLeavesOutWriters(t *testing.T) {
	for set, want := range map[mcp.Set][]string{
		mcp.Default: {"context", "fixes", "graph", "report", "search", "status"},
		mcp.Tomes:   {"list", "show", "tags"},
	} {
		var names []string
		for tool, err := range connect(t, mcp.Options{Tools: set, ReadOnly: true}).Tools(t.Context(), nil) {
			if err != nil || !tool.Annotations.ReadOnlyHint {
				t.Fatalf("got %+v, %v", tool, err)
			}
			names = append(names, tool.Name)
		}
		if !slices.Equal(names, want) {
			t.Errorf("%s has %v, want %v", set, names, want)
		}
	}
}
