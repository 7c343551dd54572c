// Package doctor owns the checks of an installation: of what is stored (data.go), and of how lore
// is connected (wiring.go, peers.go). They change nothing, and each finding comes with its remedy.
package doctor

import (
	"context"
	"fmt"
	"slices"

	"lore/internal/index/vector"
	"lore/internal/system/config"
)

// A Level says how much a finding matters.
type Level string

// The levels. Advice is about what works, and could do more.
const (
	OK      Level = "ok"
	Advice  Level = "advice"
	Problem Level = "problem"
)

// A Finding is the outcome of a check. A check may have several.
type Finding struct {
	Check  string `json:"check"`
	Level  Level  `json:"level"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitempty"`
}

// A Report is all the findings.
type Report struct {
	IsWell   bool      `json:"ok"` // none is a problem
	Findings []Finding `json:"findings"`
}

// An Installation is what to check.
type Installation struct {
	Getenv                   func(string) string
	Vectors                  *vector.Engine
	Binary, Version, WorkDir string
}

type exam struct {
	Installation
	config   *config.Config
	findings []Finding
	check    string
}

func (e *exam) add(level Level, remedy, format string, args ...any) {
	e.findings = append(e.findings, Finding{e.check, level, fmt.Sprintf(format, args...), remedy})
}

func (e *exam) problem(remedy, format string, args ...any) { e.add(Problem, remedy, format, args...) }
func (e *exam) advise(remedy, format string, args ...any)  { e.add(Advice, remedy, format, args...) }

// run makes a check. If that finds nothing, what it returns is its finding.
func (e *exam) run(name string, check func() (allIsWell string)) {
	before := len(e.findings)
	e.check = name
	if text := check(); len(e.findings) == before && text != "" {
		e.add(OK, "", "%s", text)
	}
}

// Examine makes every check that applies.
func Examine(ctx context.Context, p Installation) Report {
	e := &exam{Installation: p}
	e.run("config", e.checkConfig)
	e.run("permissions", e.checkModes)
	e.checkStore()
	e.checkWiring(ctx)
	e.run("log", e.checkLog)
	e.run("vault", e.checkVault)
	e.run("retention", e.checkRetention)
	return Report{!slices.ContainsFunc(e.findings, func(f Finding) bool { return f.Level == Problem }), e.findings}
}
