// Package frontend_test checks what must hold across the front ends.
package frontend_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// withheld lists the reports that a front end leaves out on purpose, by the reason.
var withheld = map[string]map[string][]string{
	"cli": {},
	"mcp": {
		"two calls of report do that, and the tools' schemas have a budget": {"Comparison"},
		"graph lists a project's newest sessions":                           {"Sessions"},
		"context gives the chosen message whole":                            {"Conversation"},
	},
	"web": {
		"a page shows that among other things, from the snapshot": {
			"Dashboard", "Cost", "Hotspots", "Tools", "Models", "Notes", "GraphProject", "FileHistory", "Cooccurrence", "DeadEnds", "Blame", "FileVersion",
		},
		"a page ranks sessions, and reads a thread a window at a time": {"Sessions", "Conversation"},
		"it has no page": {
			"Loops", "Health", "Chains", "Comparison", "Status", "GraphSummary", "Siblings", "CommitMakers", "PullRequestMakers",
		},
	},
}

func TestEveryFrontEndOffersEveryReport(t *testing.T) {
	reports := reportsOf(parseDir(t, "../service"))
	if !slices.Contains(reports, "Search") {
		t.Fatalf("the reports found are %v, so they are no longer declared as this test expects", reports)
	}
	for frontEnd, reasons := range withheld {
		used := usesOfService(parseDir(t, frontEnd))
		var excused []string
		for _, names := range reasons {
			excused = append(excused, names...)
		}
		for _, report := range reports {
			if !used[report] && !slices.Contains(excused, report) {
				t.Errorf("%s does not offer service.%s; register it there, or say why not in withheld", frontEnd, report)
			}
		}
		for _, name := range excused {
			if used[name] || !slices.Contains(reports, name) {
				t.Errorf("%s offers service.%s, or that is no report; take it out of withheld", frontEnd, name)
			}
		}
	}
}

// parseDir parses a package without its tests.
func parseDir(t *testing.T, dir string) (files []*ast.File) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	return files
}

// reportsOf returns the exported functions that return a Report.
func reportsOf(files []*ast.File) (names []string) {
	for _, file := range files {
		for _, decl := range file.Decls {
			fn, ok := decl.(*ast.FuncDecl)
			if ok && fn.Name.IsExported() && returnsReport(fn) {
				names = append(names, fn.Name.Name)
			}
		}
	}
	return names
}

func returnsReport(fn *ast.FuncDecl) bool {
	if fn.Type.Results == nil {
		return false
	}
	generic, ok := fn.Type.Results.List[0].Type.(*ast.IndexExpr)
	return ok && isName(generic.X, "Report")
}

// usesOfService returns each X of a service.X in the code.
func usesOfService(files []*ast.File) map[string]bool {
	used := map[string]bool{}
	for _, file := range files {
		for node := range ast.Preorder(file) {
			if selector, ok := node.(*ast.SelectorExpr); ok && isName(selector.X, "service") {
				used[selector.Sel.Name] = true
			}
		}
	}
	return used
}

func isName(expr ast.Expr, name string) bool {
	ident, ok := expr.(*ast.Ident)
	return ok && ident.Name == name
}
