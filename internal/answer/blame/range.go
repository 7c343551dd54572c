package blame

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// A Range is lines counted from 1, with Last included. A Last of 0 is the end, and the zero Range is
// the whole file.
type Range struct{ First, Last int }

// ParseLocation reads FILE, FILE:LINE or FILE:LINE-LINE. What compilers and forges print is taken
// too: FILE:LINE:COLUMN, and FILE#L1-L2.
func ParseLocation(location string) (file string, lines Range, err error) {
	file, numbers := cutNumbers(location)
	if numbers == "" {
		return location, Range{}, nil
	}
	if before, line := cutNumbers(file); line != "" {
		file, numbers = before, line // the last was a column
	}
	lines, isRange := ParseRange(numbers)
	if !isRange {
		return "", Range{}, fmt.Errorf("%q is no range of lines; write one as FILE:12 or FILE:12-20, counting from 1", numbers)
	}
	return file, lines, nil
}

// ParseRange reads LINE, LINE-LINE or LINE-, and reports whether it could.
func ParseRange(numbers string) (lines Range, ok bool) {
	first, last, isRange := strings.Cut(strings.NewReplacer("L", "", ",", "-").Replace(numbers), "-")
	if !isRange {
		last = first
	}
	var err error
	lines.First, err = strconv.Atoi(first)
	if err == nil && last != "" {
		lines.Last, err = strconv.Atoi(last)
	}
	return lines, err == nil && lines.First >= 1 && (last == "" || lines.Last >= lines.First)
}

func cutNumbers(location string) (file, numbers string) {
	location = strings.TrimSuffix(location, ":")
	at := strings.LastIndexAny(location, ":#")
	if at <= 0 || strings.Trim(location[at+1:], "0123456789-,L") != "" {
		return location, ""
	}
	return location[:at], location[at+1:]
}

// within returns the range in a file of so many lines.
func (r Range) within(lines int) (first, last int) {
	return max(1, r.First), min(lines, cmp.Or(r.Last, lines))
}

// A NoLineError is for a range that begins after the file's end.
type NoLineError struct {
	File       string
	Line, Last int
}

func (e NoLineError) Error() string {
	return fmt.Sprintf("%s has no line %d; its last is %d", e.File, e.Line, e.Last)
}
