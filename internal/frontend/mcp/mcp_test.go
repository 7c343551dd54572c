package mcp_test

import (
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"lore/internal/frontend/mcp"
)

// The tools are tested through the program, in cmd/lore. These are what it cannot be made to do.

func connect(t *testing.T, options mcp.Options) *sdk.ClientSession {
	t.Helper()
	server := httptest.NewServer(mcp.NewHandler(t.Context(), options))
	t.Cleanup(server.Close)
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.StreamableClientTransport{Endpoint: server.URL}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return session
}

func TestAFaultyLineIsAnsweredAndPassedOver(t *testing.T) {
	const ping = `{"jsonrpc":"2.0","id":9,"method":"ping"}`
	for line, want := range map[string]string{
		`{oops`:                       `"id":null,"error":{"code":-32700`,
		`{"id":7,"method":"ping"}`:    `"id":7,"error":{"code":-32600`,
		"[" + ping + "]":              `"id":null,"error":{"code":-32600`,
		strings.Repeat("x", 16<<20+1): `"id":null,"error":{"code":-32600,"message":"that line is larger than 16 MiB"`,
	} {
		var out strings.Builder
		err := mcp.Serve(t.Context(), mcp.Options{Tools: mcp.Default}, strings.NewReader(line+"\n"+ping), &out)
		if err != nil || !strings.Contains(out.String(), want) || !strings.Contains(out.String(), `"id":9,"result"`) {
			t.Errorf("%.40s gives %s, %v", line, &out, err)
		}
	}
}

func TestPanicIsAToolError(t *testing.T) {
	session := connect(t, mcp.Options{Tools: mcp.Default}) // without a service, every call panics
	for range 2*runtime.GOMAXPROCS(0) + 1 {                // one more than may run at once, so each must give up its turn
		result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "status"})
		if err != nil || !result.IsError || !strings.Contains(result.Content[0].(*sdk.TextContent).Text, "lore has a bug") {
			t.Fatalf("got %+v, %v", result, err)
		}
	}
}
