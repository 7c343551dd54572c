package web

import (
	"math"
	"slices"
	"strconv"

	"lore/internal/answer/top"
)

// An option is one choice of a filter.
type option struct{ Value, Label string }

// A choice is a filter of the page.
type choice struct {
	Name, Label, Chosen string
	Options             []option
	IsAssumed           bool // the page chose it, so it joins the URL only if it is changed
}

func (v *visit) choice(name, label, all string, options ...option) choice {
	c := choice{Name: name, Label: label, Chosen: v.Params.Get(name), Options: append([]option{{"", all}}, options...)}
	if !slices.ContainsFunc(c.Options, func(o option) bool { return o.Value == c.Chosen }) {
		c.Options = append(c.Options, option{c.Chosen, c.Chosen})
	}
	return c
}

func optionsOf[T ~string](values ...T) (options []option) {
	for _, value := range values {
		options = append(options, option{string(value), string(value)})
	}
	return options
}

// number reads a parameter that counts something.
func (v *visit) number(name string, usual, most int) int {
	if n, err := strconv.Atoi(v.Params.Get(name)); err == nil && n >= 0 {
		return min(n, most)
	}
	return usual
}

// limit returns how long a list is to be. "Show more" doubles it.
func (v *visit) limit(usual int) top.Limit {
	return top.Limit(max(1, v.number("limit", usual, math.MaxInt32)))
}

// more returns the URL of a list that is twice as long, or "" if nothing was left out.
func (v *visit) more(limit top.Limit, leftOut int) string {
	if leftOut == 0 {
		return ""
	}
	return v.Again("limit", strconv.Itoa(2*int(limit)))
}
