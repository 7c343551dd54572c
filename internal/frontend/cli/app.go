package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"lore/internal/frontend/terminal"
	"lore/internal/index/ingest"
	"lore/internal/index/scope"
	"lore/internal/index/vector"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/system/worker"
	"lore/internal/transcript"
	"lore/internal/transcript/agents"
	"lore/internal/upkeep/demo"
	"lore/internal/upkeep/movein"
)

// An app is one run of the program. It opens nothing until a command needs it.
type app struct {
	out, errs       *terminal.Output
	now             time.Time
	json, demo, yes bool

	config        *config.Config
	agents        []transcript.Agent
	store         *store.Store
	engine        *vector.Engine
	residence     *residence // nil but in the daemon
	demoDir       string
	isServing     bool // an agent, and not a person
	stale         bool
	beforeReading func()            // more catching up, for the command that needs it
	labels        map[string]string // of every project, by its path
}

func (a *app) getenv(name string) string {
	if a.demo {
		return map[string]string{"HOME": a.demoDir}[name]
	}
	return os.Getenv(name)
}

// locate finds out where things are, for a command that needs no store.
func (a *app) locate() (err error) {
	if a.demo && a.demoDir == "" {
		a.demoDir, err = demo.Create(a.now)
	}
	if a.config == nil {
		a.config = config.Locate(a.getenv)
	}
	return err
}

// workDir is where tomes and worktrees are looked for.
func (a *app) workDir() (string, error) {
	if a.residence != nil {
		return a.config.StateDir, nil // the daemon is in no project
	}
	if a.demo {
		err := a.locate()
		return a.demoDir, err
	}
	return os.Getwd()
}

func (a *app) open() (err error) {
	if err := a.locate(); err != nil {
		return err
	}
	if a.config, err = config.Load(a.getenv); err != nil {
		return err
	}
	adopted, err := movein.MakeWay(a.config, func(message string) { a.warn("%s", message) })
	if err == nil && adopted {
		a.config, err = config.Load(a.getenv)
	}
	if err != nil {
		return err
	}
	for _, warning := range a.config.Warnings {
		a.warn("%s", warning)
	}
	a.agents = agents.All(a.config)
	if a.residence != nil {
		a.store, err = a.residence.open(a.config.StateDir)
	} else {
		a.store, err = store.Open(a.config.StateDir)
	}
	return err
}

// openAndMoveIn opens the store, with whatever the graph plugin left moved into it.
func (a *app) openAndMoveIn(ctx context.Context) error {
	if a.store != nil {
		return nil
	}
	if err := a.open(); err != nil {
		return err
	}
	return a.moveIn(ctx, false)
}

func (a *app) moveIn(ctx context.Context, retryDamaged bool) error {
	indexer, done := a.indexer()
	moves, err := movein.Run(ctx, indexer, retryDamaged)
	done()
	for _, m := range moves {
		if m.Damage != nil {
			a.warn("%v", m.Damage)
		} else {
			a.warn("moved in from %s, which is kept as it was: %s", m.Path, describeImport(m.Imported))
		}
	}
	return err
}

func (a *app) close() (err error) {
	if a.store != nil {
		err = a.store.Close()
	}
	if a.demoDir != "" {
		err = errors.Join(err, os.RemoveAll(a.demoDir))
	}
	return err
}

// indexer returns an Indexer that reports on stderr, and the function that ends that.
func (a *app) indexer() (*ingest.Indexer, func()) {
	bar := terminal.NewProgress(a.errs, "Indexing")
	return &ingest.Indexer{
		Store: a.store, Config: a.config, Agents: a.agents, Progress: bar.Update,
		Waiting: func() { a.warn("waiting for another lore to finish indexing") },
	}, bar.Clear
}

// catchUp does not fail if what is stored is still worth answering from.
func (a *app) catchUp(ctx context.Context) (needsWorker bool, err error) {
	if a.residence != nil {
		return false, a.openResident()
	}
	if err := a.openAndMoveIn(ctx); err != nil {
		return false, err
	}
	indexer, done := a.indexer()
	fresh, err := indexer.CatchUp(ctx)
	done()
	switch a.stale = fresh.Stale; {
	case err != nil && !fresh.Stale, errors.Is(err, store.ErrNewer):
		return false, err
	case err != nil:
		a.warn(cannotIndex, err)
	case fresh.Stale:
		a.warn(stillIndexing)
	}
	return fresh.NeedsWorker, nil
}

const (
	cannotIndex   = "cannot index the newest history, so it may be missing here: %v"
	stillIndexing = "indexing is under way, so the newest history may be missing here"
)

// query catches up with the transcripts, then runs fn on a snapshot of the store.
func (a *app) query(ctx context.Context, fn func(*store.Tx) error) error {
	needsWorker, err := a.catchUp(ctx)
	if err != nil {
		return err
	}
	if a.beforeReading != nil {
		a.beforeReading()
	}
	if needsWorker {
		defer a.startWorker() // after the query, which should not share its cores
	}
	return a.store.Read(func(tx *store.Tx) error {
		paths, err := scope.AllProjects(tx)
		if a.labels = projectLabels(paths); err != nil {
			return err
		}
		return fn(tx)
	})
}

// followDocuments catches up with the vault, and with the tomes here and of a project. It
// returns the projects of those tomes. If it fails, the rest is still worth answering from.
func (a *app) followDocuments(filter scope.Filter) []string {
	var dirs []string
	if dir, err := a.workDir(); err == nil {
		dirs = []string{dir}
	}
	var err error
	if filter.Project != "" {
		err = a.store.Read(func(tx *store.Tx) error {
			paths, err := a.placed(filter).FindProjects(tx)
			dirs = append(dirs, paths...)
			return err
		})
	}
	projects, problems, followErr := (&ingest.Indexer{Store: a.store, Config: a.config}).FollowDocuments(dirs...)
	if err = cmp.Or(err, followErr); err != nil {
		a.warn("cannot index the vault and tomes, so they may be out of date here: %v", err)
	}
	const shown = 3
	for _, problem := range problems[:min(len(problems), shown)] {
		a.warn("%s", problem)
	}
	if len(problems) > shown {
		a.warn("and %d more; lore stats and lore list name them", len(problems)-shown)
	}
	return projects
}

func (a *app) startWorker() {
	if err := worker.Call(a.config.StateDir, 0); err != nil {
		a.warn("cannot start indexing in the background: %v; run lore index", err)
	}
}

// queryIn is [app.query] within the filters.
func (a *app) queryIn(ctx context.Context, flags *filterFlags, fn func(*store.Tx, *scope.Scope) error) error {
	filter, err := flags.parse(a.now)
	if err != nil {
		return usageError{err}
	}
	return a.query(ctx, func(tx *store.Tx) error {
		in, err := a.resolve(tx, filter)
		if err == nil {
			err = a.narrowToMade(tx, in, flags.made)
		}
		if err != nil {
			return err
		}
		err = fn(tx, in)
		for _, note := range in.Notes {
			a.warn("%s", note)
		}
		return err
	})
}

// placed gives a filter the path that its project would be on this machine.
func (a *app) placed(filter scope.Filter) scope.Filter {
	if filter.Project != "" {
		filter.ProjectPath = a.config.FilterPath(filter.Project)
	}
	return filter
}

func (a *app) resolve(tx *store.Tx, filter scope.Filter) (*scope.Scope, error) {
	switch {
	case a.residence != nil && (filter.Project == "." || filter.Project == ".."):
		return nil, errors.New("this server is shared by all projects, so give the project's name or full path")
	case a.residence != nil:
		filter.ProjectPath, filter.OnlyStored = filter.Project, true
	default:
		filter = a.placed(filter)
	}
	return filter.Resolve(tx)
}

// resolveKnown is for where a name that matches nothing can only be a mistake.
func (a *app) resolveKnown(tx *store.Tx, filter scope.Filter) (*scope.Scope, error) {
	in, err := a.resolve(tx, filter)
	if err == nil && len(in.Notes) > 0 {
		err = errors.New(in.Notes[0])
	}
	return in, err
}

func (a *app) warn(format string, args ...any) {
	_ = a.out.Flush() // so that a terminal shows both in order; the error comes again at the end
	for line := range strings.Lines(fmt.Sprintf(format, args...)) {
		a.errs.Line(terminal.S(terminal.Warning, "lore: "), terminal.S(terminal.Plain, strings.TrimSuffix(line, "\n")))
	}
	_ = a.errs.Flush() // there is nowhere left to report that
}

// program is how a hint spells lore, so that it can be pasted.
func (a *app) program() string {
	if a.demo {
		return "lore --demo"
	}
	return "lore"
}
