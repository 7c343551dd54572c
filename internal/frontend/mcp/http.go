package mcp

import (
	"context"
	"encoding/json"
	"net/http"
	"runtime"

	"lore/internal/upkeep/keeper"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// A Handler is the daemon's server: lore's tools that only read, and LocalLore's.
type Handler struct {
	http.Handler
	server *server
}

// NewHandler returns a Handler whose calls are cancelled when ctx is.
func NewHandler(ctx context.Context, options Options) *Handler {
	options.Tools, options.Only = Default, Reading
	s := newServer(ctx, options)
	s.turn = make(chan struct{}, 2*runtime.GOMAXPROCS(0)) // no call indexes, so this only bounds memory
	s.addLocalLoreTools()
	return &Handler{sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return s.sdk }, &sdk.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, PropagateRequestCancellation: true,
		DisableLocalhostProtection: true, // the daemon's own guard covers every route
	}), s}
}

// Status returns LocalLore's status object, and the address that the daemon is bound to.
func (h *Handler) Status(ctx context.Context, address string) ([]byte, error) {
	state, _, err := runTool(ctx, h.server, h.server.localStatus, struct{}{})
	if err != nil { // the keeper can still say how it is
		state = localState{ImportErrors: []string{}, DaemonVersion: h.server.Version}
		state.addRefresh(h.server.Keeper.State())
		state.RefreshState, state.BackgroundError = string(keeper.Failed), orNull(err.Error())
	}
	return json.Marshal(struct {
		localState
		Address string `json:"bound_to"`
		Polling bool   `json:"polling"`
	}{state, address, h.server.Keeper.State().Polling})
}
