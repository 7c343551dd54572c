package web

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"lore/internal/answer/search"
	"lore/internal/answer/session"
	"lore/internal/answer/top"
	"lore/internal/frontend/present"
	"lore/internal/index/document"
	"lore/internal/service"
	"lore/internal/transcript"
)

type searchPage struct {
	Choices []choice
	Query   string
	Results *search.Results
	Hits    []shownHit
	More    string
}

type shownHit struct {
	search.Hit
	URL, Heading, Where string
	Then                string // how it turned out
	Pieces              []piece
}

// A piece of an excerpt is highlighted or not.
type piece struct {
	Text    string
	IsMatch bool
}

func (v *visit) search() error {
	const step, most = 20, 200
	p := &searchPage{Query: v.Params.Get("q")}
	v.Page, v.Title = p, cmp.Or(p.Query, v.Title)
	p.Choices = []choice{
		v.choice("kind", "Kind", "Everything", option{search.KindMessage, "History"}, option{search.KindNote, "Notes"}, option{document.Vault, "Vault"}, option{document.Tome, "Tomes"}),
		v.choice("role", "From", "Anyone", option{string(transcript.User), "You"}, option{string(transcript.Assistant), "The agent"}, option{string(transcript.ToolRole), "Tools"}),
		v.choice("mode", "Match", "Match as usual", option{string(search.Keyword), "By words"}, option{string(search.Semantic), "By meaning"}),
		v.choice("sort", "Order", "Best first", option{"date", "Newest first"}),
	}
	if strings.TrimSpace(p.Query) == "" {
		return nil
	}
	req := v.searchRequest()
	req.Limit = max(1, v.number("limit", step, most))
	found, err := service.Search(service.SearchRequest{Request: req}).From(v.snapshot, top.Usual)
	if err != nil {
		return err
	}
	p.Results = found.Results
	for _, hit := range p.Results.Hits {
		shown, err := v.showHit(hit)
		if err != nil {
			return err
		}
		p.Hits = append(p.Hits, shown)
	}
	if len(p.Hits) < min(p.Results.Total, most) {
		p.More = v.Again("limit", strconv.Itoa(req.Limit+step))
	}
	return nil
}

// searchParams say what is searched for. A hit passes them on to its session, which shows the same matches.
var searchParams = []string{"q", "kind", "role", "mode", "sort"}

func (v *visit) searchRequest() search.Request {
	req := search.Request{
		Query: v.Params.Get("q"), Kind: v.Params.Get("kind"), Role: transcript.Role(v.Params.Get("role")), Mode: search.Mode(v.Params.Get("mode")),
		ByDate: v.Params.Get("sort") == "date", Limit: 1,
	}
	if !slices.Contains(search.Modes(), req.Mode) {
		req.Mode = ""
	}
	return req
}

func (v *visit) hitURL(hit search.Hit) (string, error) {
	var pairs []string
	for _, name := range searchParams {
		pairs = append(pairs, name, v.Params.Get(name))
	}
	if hit.Type == transcript.Title {
		return v.Link(sessionPath(hit.SessionID), pairs...), nil
	}
	key, err := session.KeyOf(v.tx, hit.Row, hit.SessionID)
	return v.Link(sessionPath(hit.SessionID), append(pairs, "around", key)...) + "#here", err
}

func (v *visit) showHit(hit search.Hit) (_ shownHit, err error) {
	shown, end := shownHit{Hit: hit, Heading: hit.Title, Where: hit.Project}, 0
	if hit.ProjectPath != "" {
		shown.Where = v.Label(hit.ProjectPath)
	}
	if hit.Kind == search.KindMessage {
		shown.URL, err = v.hitURL(hit)
		shown.Then = present.HowItWent(hit.Outcome, hit.Or("you"), v.snapshot.In.Zone, 160)
	} else {
		shown.URL = v.writtenURL(hit.Kind, hit.Path, hit.EntryID, hit.NoteID)
	}
	for _, span := range hit.Highlights {
		shown.Pieces = append(shown.Pieces, piece{hit.Excerpt[end:span.Start], false}, piece{hit.Excerpt[span.Start:span.End], true})
		end = span.End
	}
	shown.Pieces = append(shown.Pieces, piece{Text: hit.Excerpt[end:]})
	return shown, err
}

func (v *visit) writtenURL(kind, file, entry string, note int64) string {
	switch kind {
	case document.Vault:
		return v.Link(vaultURL(v.inVault(file)))
	case document.Tome:
		return v.Link("/tome", "path", file, "entry", entry) + "#here"
	}
	return v.Link("/note/" + strconv.FormatInt(note, 10))
}

func vaultURL(relative string) string { return (&url.URL{Path: "/vault/" + relative}).EscapedPath() }

// Quoted returns a query of several words as one phrase, or "" if it is none such.
func (p *searchPage) Quoted() string {
	if strings.Contains(p.Query, `"`) || len(strings.Fields(p.Query)) < 2 {
		return ""
	}
	return `"` + strings.TrimSpace(p.Query) + `"`
}
