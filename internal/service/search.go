package service

import (
	"os"
	"path/filepath"

	"lore/internal/answer/search"
	"lore/internal/answer/top"
	"lore/internal/index/scope"
	"lore/internal/system/config"
	"lore/internal/upkeep/status"
)

// A SearchRequest is a search as a front end asks for it. The service fills in the request's
// Vectors, TomeProjects and FilePath.
type SearchRequest struct {
	search.Request

	// SuggestEmbedding has a search that found something by keyword say, once ever, that lore embed
	// adds search by meaning. It is for a person, who can act on that.
	SuggestEmbedding bool
}

// Found is what a search found.
type Found struct {
	*search.Results

	ByMessage  bool `json:"-"` // a hit is a message, and not a session's best one
	HasWritten bool `json:"-"` // there are no hits, though notes, vault notes or tomes were there to search
}

// Search finds messages, notes, vault notes and tome entries. The request has its own limit.
func Search(req SearchRequest) Report[Found] {
	return Report[Found]{invalid: req.Check(), search: req.needs(), build: func(s *Snapshot, _ top.Limit) (Found, error) {
		results, err := s.search(s.In, req)
		if err != nil {
			return Found{}, err
		}
		found := Found{Results: results, ByMessage: req.ByMessage}
		if len(results.Hits) == 0 {
			found.HasWritten, err = status.HasWritten(s.Tx)
		}
		return found, err
	}}
}

func (req SearchRequest) needs() *searchNeeds {
	needs := &searchNeeds{documents: req.Kind != search.KindMessage}
	if req.Mode != search.Keyword {
		needs.meaningOf, needs.vectors = req.Query, req.Mode != ""
	}
	return needs
}

// search is [search.Run], with what follows from it: a word on why it was by keyword alone, and
// embedding for what has no vector yet.
func (s *Snapshot) search(in *scope.Scope, req SearchRequest) (*search.Results, error) {
	c := s.call
	req.Vectors, req.Ahead = c.service.Vectors(), c.ahead
	req.TomeProjects = c.tomeProjects
	req.FilePath = c.config.FilterPath(req.File)
	results, err := search.Run(s.Tx, in, req.Request)
	if err != nil {
		return nil, err
	}
	if results.Notes > 0 {
		in.Notes = nil // the filters that no session matches did match
	}
	c.warnOfKeywordOnly(req, results)
	if req.Mode == search.Keyword || c.service.Demo || !c.config.IsOn(config.Embedding) {
		return results, nil
	}
	isBehind, err := req.Vectors.IsBehind(s.Tx)
	if err != nil {
		return nil, err
	}
	if isBehind {
		c.mode.embedSoon(c)
	}
	return results, nil
}

func (c *Call) warnOfKeywordOnly(req SearchRequest, results *search.Results) {
	maySuggest := req.SuggestEmbedding && !c.service.Demo && len(results.Hits) > 0
	switch why := results.KeywordOnly; {
	case why == nil:
	case !search.IsUnavailable(why):
		c.warnf("searching by keyword only: %v", why)
	case req.Mode != "", maySuggest && isFirstTime(c.config.StateDir, "embed"):
		c.warnf("searching by keyword only, since %v; run lore embed to search by meaning too", why)
	}
	if results.HalfEmbedded && req.Mode == search.Semantic {
		c.Warn("not all is embedded yet, so the rest was searched by keyword; lore embed finishes that")
	}
}

// isFirstTime reports whether a suggestion has yet to be made, and notes that it is.
func isFirstTime(stateDir, suggestion string) bool {
	file, err := os.OpenFile(filepath.Join(stateDir, "hinted-"+suggestion), os.O_CREATE|os.O_EXCL, 0o600)
	return err == nil && file.Close() == nil
}

// MatchesIn returns the messages of a session, by its row id, that a search of the snapshot finds.
func (s *Snapshot) MatchesIn(session int64, req search.Request) (*search.Matches, error) {
	if err := req.Check(); err != nil {
		return nil, UsageError{err}
	}
	req.Vectors, req.TomeProjects = s.call.service.Vectors(), s.call.tomeProjects
	return search.Within(s.Tx, s.In, req, session)
}
