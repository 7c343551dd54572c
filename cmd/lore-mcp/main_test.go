package main

import (
	"os"
	"os/exec"
	"slices"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"

	"lore/internal/frontend/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"lore-mcp": main, "lore": func() { os.Exit(cli.Main()) }})
}

func TestServesTheTomesTools(t *testing.T) {
	cmd := exec.Command("lore-mcp")
	cmd.Env = []string{"HOME=" + t.TempDir()}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: cmd}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	var names []string
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		names = append(names, tool.Name)
	}
	if want := []string{"create", "delete", "init", "list", "show", "tags", "write"}; !slices.Equal(names, want) {
		t.Errorf("got %v, want %v", names, want)
	}
}
