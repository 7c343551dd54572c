package web

import (
	"context"
	"io"
	"slices"
	"time"

	"lore/internal/answer/session"
	"lore/internal/frontend/present"
	"lore/internal/service"
	"lore/internal/text/redact"
)

// Export writes a session as one file that needs nothing else. With a sharing, it leaves out what is of
// use only on this machine; the caller masks the rest.
func Export(ctx context.Context, w io.Writer, call *service.Call, view session.View, zone *time.Location, sharing *redact.Sharing) error {
	v, p := &visit{call: call, Zone: zone, IsFile: true}, &sessionPage{}
	v.filter.Zone, v.Page = zone, p
	err := v.read(ctx, func(v *visit) error {
		t, err := session.OpenThread(v.tx, view)
		if err != nil {
			return err
		}
		v.Title = present.Title(t.Session.Title)
		shown := window{0, t.Len()}
		if chosen := slices.IndexFunc(t.Entries, t.IsChosen); chosen >= 0 {
			position := t.Entries[chosen].Position
			shown = window{max(0, position-view.Context), position + min(view.Context, t.Len()) + 1}
		}
		return v.newSessionView(t, view).fill(p, t, shown)
	})
	if err != nil {
		return err
	}
	if sharing != nil {
		p.Session.HideUserName(sharing)
		p.Resume = ""
	}
	return v.render(w, "session")
}
