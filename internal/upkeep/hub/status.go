package hub

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"lore/internal/index/ingest"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/text/redact"
	"lore/internal/upkeep/hub/depot"
)

// A Summary is what can be said of the hub without going there.
type Summary struct {
	Place   string `json:"place"`
	Person  string `json:"person"`
	Machine string `json:"machine"`
	Standing
	Sent   int `json:"sessions_sent"`
	Pulled int `json:"sessions_pulled"`
}

func countPulled(tx *store.Tx) (int, error) {
	return store.Value[int](tx, "SELECT count(DISTINCT session_id) FROM source WHERE "+ingest.IsPulled)
}

// Summarise returns nil if the machine is in no hub. Settings that cannot be read are its error.
func Summarise(tx *store.Tx, cfg *config.Config) (*Summary, error) {
	s, fault := Load(cfg)
	if fault != nil {
		return &Summary{Standing: Standing{Error: fault.Error()}}, nil //nolint:nilerr // as said above
	}
	if s == nil {
		return nil, nil
	}
	summary := &Summary{Place: s.Place, Person: s.Person, Machine: s.Machine, Standing: lastSync(cfg)}
	ledger, err := loadSent(tx)
	if err != nil {
		return nil, err
	}
	for key, line := range ledger {
		if isSessionStream(key.stream) && !line.isWithdrawn {
			summary.Sent++
		}
	}
	summary.Pulled, err = countPulled(tx)
	return summary, err
}

// A Status is the hub as this machine sees it now.
type Status struct {
	Summary
	IsReachable bool             `json:"reachable"`
	SharesAny   bool             `json:"shares_any"`
	SharesAll   bool             `json:"shares_all"`
	FollowsAll  bool             `json:"follows_all"`
	Unsent      int              `json:"sessions_to_send"`
	Held        []Held           `json:"held_back"`
	Projects    []*ProjectStatus `json:"projects"`
}

// A ProjectStatus is one of the projects that this machine shares, or that others do.
type ProjectStatus struct {
	depot.Project
	IsShared   bool           `json:"shared"`
	Since      scope.Instant  `json:"since"`
	Sent       int            `json:"sessions_sent"`
	IsFollowed bool           `json:"followed"`
	Pulled     int            `json:"sessions_pulled"`
	From       []scope.Author `json:"from"` // the other machines that have shared it
}

// Status looks at the hub, and changes nothing. One that cannot be reached is no error.
func (m *Member) Status(ctx context.Context) (*Status, error) {
	s, err := joined(m.Config)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithTimeout(ctx, 5*time.Second)
	defer stop()
	var shelves []depot.Shelf
	unreachable := m.visit(ctx, s, func(hub depot.Depot) (err error) {
		shelves, err = soundShelves(ctx, hub)
		return err
	})
	status, err := m.describe(s, shelves)
	if err == nil && unreachable != nil {
		status.IsReachable, status.Error = false, unreachable.Error()
	}
	return status, err
}

func (m *Member) describe(s *Settings, shelves []depot.Shelf) (*Status, error) {
	return readValue(m.Store, func(tx *store.Tx) (*Status, error) {
		summary, err := Summarise(tx, m.Config)
		if err != nil || summary == nil {
			return nil, cmp.Or(err, ErrNotJoined)
		}
		status := &Status{Summary: *summary, IsReachable: true, SharesAny: !s.Share.isEmpty(), SharesAll: s.Share.All, FollowsAll: s.Follow.All, Held: append([]Held{}, s.Held...)}
		p, err := makePlan(tx, m.Config, s, redact.NewSharing(m.Config.Home))
		if err != nil {
			return nil, err
		}
		return status, status.addProjects(tx, p, shelves)
	})
}

func (s *Status) addProjects(tx *store.Tx, p *plan, shelves []depot.Shelf) error {
	byKey := map[string]*ProjectStatus{}
	statusOf := func(project depot.Project) *ProjectStatus {
		if byKey[project.Key] == nil {
			status := &ProjectStatus{Project: project, From: []scope.Author{}, IsFollowed: p.settings.follows(project.Key) && !p.ignoresPulled(project)}
			status.Since, status.IsShared = p.sharing(p.settings, p.called(project.Key))
			byKey[project.Key] = status
		}
		return byKey[project.Key]
	}
	ledger, err := loadSent(tx)
	if err != nil {
		return err
	}
	for _, session := range p.sessions {
		line, status := ledger[session.key()], statusOf(session.project.Project)
		if line.stamp != session.stamp {
			s.Unsent++
		}
		if line.isOnHub() {
			status.Sent++
		}
	}
	for _, shelf := range shelves {
		if shelf.Project.Key != "" && shelf.Machine.ID != p.settings.MachineID {
			status := statusOf(shelf.Project)
			author := scope.Author{Person: shelf.Machine.Person, Machine: shelf.Machine.Name, IsOther: shelf.Machine.Person != s.Person, IsElsewhere: true}
			if !slices.Contains(status.From, author) {
				status.From = append(status.From, author)
			}
		}
	}
	for _, c := range p.settings.Share.Named {
		if c.Folder == "" || p.withKey(c.Key) != nil { // else it has gained an identity, and is listed by that
			statusOf(p.called(c.Key).Project)
		}
	}
	err = tx.Each(`SELECT project, project_name, count(DISTINCT stream) FROM hub_shelf CROSS JOIN hub_received USING (machine, project)
		WHERE EXISTS (SELECT 1 FROM source WHERE `+ingest.IsPulled+" AND folder = "+folderOfReceived+") GROUP BY project", func(row store.Row) error {
		return row.Scan(new(string), new(string), &statusOf(depot.Project{Key: string(row.Bytes(0)), Name: string(row.Bytes(1))}).Pulled)
	})
	s.Projects = slices.AppendSeq([]*ProjectStatus{}, maps.Values(byKey))
	slices.SortFunc(s.Projects, func(a, b *ProjectStatus) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Key, b.Key)) })
	return err
}
