package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"
)

// tools ARGS... notes the tools that lore serves when it is run so.
func (seen tour) noteTools(ts *testscript.TestScript, _ bool, args []string) {
	cmd := exec.Command("lore", args...)
	cmd.Dir, cmd.Env = ts.MkAbs("."), []string{"HOME=" + ts.Getenv("HOME")}
	seen.listTools(ts, "lore "+strings.Join(args, " "), &sdk.CommandTransport{Command: cmd})
}

func (seen tour) listTools(ts *testscript.TestScript, server string, transport sdk.Transport) {
	ctx := context.Background()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(ctx, transport, nil)
	ts.Check(err)
	defer session.Close()
	for tool, err := range session.Tools(ctx, nil) {
		ts.Check(err)
		data, err := json.Marshal(tool)
		ts.Check(err)
		var schemas struct{ InputSchema, OutputSchema *jsonschema.Schema }
		ts.Check(json.Unmarshal(data, &schemas))
		heading := server + ", tool " + tool.Name
		addSchema(seen.tools, heading, "arguments", schemas.InputSchema)
		addSchema(seen.tools, heading, "result", schemas.OutputSchema)
	}
}

func addSchema(c contract, heading, path string, schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	c.add(heading, path, schema.Type)
	for _, kind := range schema.Types {
		if kind != "null" {
			c.add(heading, path, kind)
		}
	}
	for _, choice := range schema.Enum {
		c.add(heading, fmt.Sprint(path, "=", choice), anyKind)
	}
	for name, member := range schema.Properties {
		addSchema(c, heading, path+"."+name, member)
		if path == "arguments" && !slices.Contains(schema.Required, name) {
			c.add(heading, path+"."+name+" is optional", anyKind)
		}
	}
	addSchema(c, heading, path+"[]", schema.Items)
}

// bearer sends the daemon's token with each request.
type bearer string

func (token bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(request)
}

// routes FILE asks the daemon for each "CLIENT METHOD PATH" of a file, and notes how it answers.
// The client is a "program" with $TOKEN, or a "browser" that came in by the link $INVITATION.
func (seen tour) noteRoutes(ts *testscript.TestScript, _ bool, args []string) {
	cookies, err := cookiejar.New(nil)
	ts.Check(err)
	clients := map[string]*http.Client{"program": {Transport: bearer(ts.Getenv("TOKEN"))}, "browser": {Jar: cookies}}
	welcome, err := clients["browser"].Get(ts.Getenv("INVITATION"))
	ts.Check(err)
	ts.Check(welcome.Body.Close())
	origin := "http://" + welcome.Request.URL.Host
	seen.listTools(ts, "lore serve", &sdk.StreamableClientTransport{Endpoint: origin + "/mcp", HTTPClient: clients["program"]})

	for line := range strings.Lines(ts.ReadFile(args[0])) {
		client, route, _ := strings.Cut(strings.TrimSpace(line), " ")
		method, path, _ := strings.Cut(route, " ")
		request, err := http.NewRequest(method, origin+os.Expand(path, ts.Getenv), nil)
		ts.Check(err)
		response, err := clients[client].Do(request)
		ts.Check(err)
		body, err := io.ReadAll(response.Body)
		ts.Check(err)
		ts.Check(response.Body.Close())
		if response.StatusCode >= http.StatusBadRequest {
			ts.Fatalf("%s: %s", route, response.Status)
		}
		mediaType, _, _ := strings.Cut(response.Header.Get("Content-Type"), ";")
		seen.routes.add(route, "answer", fmt.Sprint(response.StatusCode, " ", mediaType))
		if mediaType == "application/json" && method != http.MethodHead {
			addFields(ts, seen.routes, route, "", body)
		}
	}
}
