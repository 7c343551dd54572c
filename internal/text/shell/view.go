package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A View says how much of a command's output gets past the pipes and redirections after it.
type View struct {
	IsPiped bool

	// FirstLines and LastLines are how many lines a head or a tail lets through, or 0 if there is none.
	FirstLines, LastLines int

	// IsSelected says that a grep picks some of the lines.
	IsSelected bool

	// MayDropFailure says that the lines which tell of a failure could be left out.
	MayDropFailure bool
}

// passThrough notes that the output of some parts goes to a filter.
func passThrough(parts []Part, filter Part) {
	const farthest = 50 // or a pipeline of thousands would take seconds
	for i := max(0, len(parts)-farthest); i < len(parts); i++ {
		parts[i].View = parts[i].View.through(filter)
	}
}

// through returns the view after one more command of a pipeline.
func (v View) through(filter Part) View {
	v.IsPiped = true
	v.MayDropFailure = v.MayDropFailure || filter.View.MayDropFailure
	switch filter.Program {
	case "tail":
		v.LastLines = linesOf(filter.Args)
	case "tee", "cat", "cut", "tr", "sort", "uniq", "less", "fold", "ts":
	case "head":
		if lines := linesOf(filter.Args); lines == 0 {
			v.MayDropFailure = true
		} else if v.FirstLines == 0 || lines < v.FirstLines {
			v.FirstLines = lines
		}
	case "grep", "egrep", "rg":
		isInverted := hasShortFlag(filter.Args, "v") || slices.Contains(filter.Args, "--invert-match")
		v.IsSelected = v.IsSelected || !isInverted
		if namesFailure(filter.Args) == isInverted || hasShortFlag(filter.Args, "cqlo") {
			v.MayDropFailure = true
		}
	case "sed":
		v.MayDropFailure = v.MayDropFailure || !slices.ContainsFunc(filter.Args, func(arg string) bool { return strings.HasPrefix(arg, "s/") })
	default:
		v.MayDropFailure = true
	}
	return v
}

// linesOf reads head's or tail's -20, -n 20 or -n20. It returns 0 for a count of bytes.
func linesOf(args []string) int {
	const usual = 10
	if len(args) == 0 {
		return usual
	}
	lines, _ := strconv.Atoi(strings.TrimLeft(strings.Join(args, ""), "-n"))
	return lines
}

func hasShortFlag(args []string, letters string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		isShortFlags := len(arg) <= len("-Eiv") && arg[0] == '-' && !strings.HasPrefix(arg, "--")
		return isShortFlags && strings.ContainsAny(arg, letters)
	})
}

func namesFailure(patterns []string) bool {
	text := strings.ToLower(strings.Join(patterns, " "))
	return strings.Contains(text, "fail") || strings.Contains(text, "error")
}

// takesOutputAway reports whether a redirection sends output, or errors, to a file.
func takesOutputAway(redirect *syntax.Redirect) bool {
	return writesFile(redirect) || strings.Contains(redirect.Op.String(), ">") && unquote(redirect.Word) == "/dev/null"
}

// dropOutput notes that the output of some parts is not shown.
func dropOutput(parts []Part) {
	for i := range parts {
		parts[i].View.MayDropFailure = true
	}
}
