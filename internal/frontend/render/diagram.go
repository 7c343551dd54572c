package render

import (
	"cmp"
	"fmt"
	"strings"

	"lore/internal/frontend/terminal"
	"lore/internal/service"
)

// A Diagram is a graph to be written as Graphviz or Mermaid. Nodes get numbers for names,
// so no text of a transcript is ever syntax.
type Diagram struct {
	numbers map[[2]string]int
	nodes   []diagramNode
	edges   []diagramEdge
}

type diagramNode struct {
	shape shape
	label string
}

type diagramEdge struct {
	from, to   int
	label      string
	undirected bool
}

type shape struct{ dot, open, end string }

var (
	sessionShape = shape{"box", "[", "]"}
	projectShape = shape{"folder", "[[", "]]"}
	fileShape    = shape{"note", "[/", "/]"}
	toolShape    = shape{"ellipse", "([", "])"}
	madeShape    = shape{"cds", ">", "]"}
	errorShape   = shape{"hexagon", "{{", "}}"}
)

// A Notation is a language for diagrams.
type Notation string

// The notations, as --format names them.
const (
	Dot     Notation = "dot"
	Mermaid Notation = "mermaid"
)

// Draw returns an answer as a diagram. The function that draws it says how much it left out. The
// caption gives that, and the answer's scope if a filter can narrow it.
func Draw[T any](notation Notation, answer service.Answer[T], isFiltered bool, draw func(*Writer, T, *Diagram) (leftOut int)) string {
	var d Diagram
	leftOut := draw(New(Options{}, answer.Context), answer.Value, &d)
	caption := joined(when(isFiltered, describeScope(answer.Scope.Describe())), when(leftOut > 0, terminal.Int(leftOut)+" more left out"))
	if notation == Dot {
		return d.dot(caption)
	}
	return d.mermaid(caption)
}

// node returns the number of a node, adding it if it is new.
func (d *Diagram) node(s shape, id, label string) int {
	if d.numbers == nil {
		d.numbers = map[[2]string]int{}
	}
	key := [2]string{s.dot, id}
	if _, known := d.numbers[key]; !known {
		d.numbers[key] = len(d.nodes)
		d.nodes = append(d.nodes, diagramNode{s, label})
	}
	return d.numbers[key]
}

func (d *Diagram) edge(from, to int, label string) {
	d.edges = append(d.edges, diagramEdge{from: from, to: to, label: label})
}

func inert(label string) string { return strings.Join(strings.Fields(terminal.Safe(label)), " ") }

func (d *Diagram) dot(caption string) string {
	quote := func(label string) string {
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;").Replace(inert(label)) + `"`
	}
	var out strings.Builder
	fmt.Fprintf(&out, "digraph lore {\n  rankdir=LR;\n  label=%s;\n", quote(caption))
	for i, n := range d.nodes {
		fmt.Fprintf(&out, "  n%d [shape=%s, label=%s];\n", i, n.shape.dot, quote(n.label))
	}
	for _, e := range d.edges {
		fmt.Fprintf(&out, "  n%d -> n%d [label=%s%s];\n", e.from, e.to, quote(e.label), when(e.undirected, ", dir=none"))
	}
	return out.String() + "}\n"
}

func (d *Diagram) mermaid(caption string) string {
	escape := func(label string) string {
		var safe strings.Builder
		for _, r := range inert(label) {
			if strings.ContainsRune("\"#&<>`|\\%$", r) {
				fmt.Fprintf(&safe, "#%d;", r)
			} else {
				safe.WriteRune(r)
			}
		}
		return safe.String()
	}
	var out strings.Builder
	out.WriteString("flowchart LR\n" + when(caption != "", "  %% "+escape(caption)+"\n"))
	for i, n := range d.nodes {
		fmt.Fprintf(&out, "  n%d%s\"%s\"%s\n", i, n.shape.open, cmp.Or(escape(n.label), " "), n.shape.end)
	}
	for _, e := range d.edges {
		arrow := "-->"
		if e.undirected {
			arrow = "---"
		}
		fmt.Fprintf(&out, "  n%d %s%s n%d\n", e.from, arrow, when(e.label != "", `|"`+escape(e.label)+`"|`), e.to)
	}
	return out.String()
}
