package trigger

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A version is one of semver or of PEP 440. No one library orders both, and a note may spell
// 2.0.0-rc.1 where its manifest has 2.0rc1.
type version struct {
	epoch   uint64
	release []uint64 // without zeros at the end
	suffix  []tag
}

// A tag is a run of digits or of letters after the release.
type tag struct {
	rank   rank
	number uint64
	word   string
}

type rank int

const (
	development rank = iota
	noMoreTags       // 1.0-rc comes before 1.0-rc.1, and after 1.0rc.dev1
	numeric
	named
	final // 1.0 comes after all of those
	postRelease
)

const (
	digits  = "0123456789"
	letters = "abcdefghijklmnopqrstuvwxyz"
)

// cutRun splits text after the characters of a set that it starts with.
func cutRun(text, set string) (run, rest string) {
	rest = strings.TrimLeft(text, set)
	return text[:len(text)-len(rest)], rest
}

// parseVersion reads a wildcard, as in 1.2.x, as zero.
func parseVersion(text string) (v version, ok bool) {
	text, _, _ = strings.Cut(strings.TrimPrefix(strings.ToLower(text), "v"), "+")
	var err error
	if epoch, rest, found := strings.Cut(text, "!"); found {
		if v.epoch, err = strconv.ParseUint(epoch, 10, 64); err != nil {
			return v, false
		}
		text = rest
	}
	for strings.HasSuffix(text, ".x") || strings.HasSuffix(text, ".*") {
		text = text[:len(text)-2]
	}
	release, rest := cutRun(text, digits+".")
	for part := range strings.SplitSeq(strings.TrimSuffix(release, "."), ".") {
		number, err := strconv.ParseUint(part, 10, 64)
		if err != nil {
			return v, false
		}
		v.release = append(v.release, number)
	}
	for len(v.release) > 0 && v.release[len(v.release)-1] == 0 {
		v.release = v.release[:len(v.release)-1]
	}
	v.suffix, ok = parseSuffix(rest)
	return v, ok
}

func parseSuffix(text string) (tags []tag, ok bool) {
	for {
		var run string
		text = strings.TrimLeft(text, ".-_")
		if text == "" {
			break
		}
		run, text = cutRun(text, digits)
		if run != "" {
			number, _ := strconv.ParseUint(run, 10, 64) // too many digits give the greatest
			tags = append(tags, tag{rank: numeric, number: number})
			continue
		}
		run, text = cutRun(text, letters)
		if run == "" {
			return nil, false
		}
		tags = append(tags, tagNamed(run))
	}
	if tags == nil {
		return []tag{{rank: final}}, true
	}
	return append(tags, tag{rank: noMoreTags}), true
}

func tagNamed(word string) tag {
	switch word {
	case "dev":
		return tag{rank: development}
	case "post":
		return tag{rank: postRelease}
	}
	return tag{rank: named, word: cmp.Or(map[string]string{"a": "alpha", "b": "beta", "c": "rc"}[word], word)}
}

func compareVersions(a, b version) int {
	return cmp.Or(cmp.Compare(a.epoch, b.epoch), slices.Compare(a.release, b.release), slices.CompareFunc(a.suffix, b.suffix, func(a, b tag) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.number, b.number), strings.Compare(a.word, b.word))
	}))
}

const operators = "<>=!^~"

// lowerBound returns the least version that a range of npm, Cargo, pip or Poetry allows.
func lowerBound(spec string) (version, bool) {
	var bounds []version
	for alternative := range strings.SplitSeq(strings.ReplaceAll(spec, "||", "|"), "|") {
		alternative, _, _ = strings.Cut(alternative, " - ")
		var floors []version
		for rest := strings.Trim(strings.ReplaceAll(alternative, ",", " "), " ()"); rest != ""; rest = strings.TrimSpace(rest) {
			var operator, text string
			operator, rest = cutRun(rest, operators)
			text, rest, _ = strings.Cut(strings.TrimSpace(rest), " ")
			v, ok := parseVersion(text)
			if !ok {
				return version{}, false
			}
			if !strings.ContainsAny(operator, "<!") {
				floors = append(floors, v)
			}
		}
		if floors == nil {
			return version{}, false
		}
		bounds = append(bounds, slices.MaxFunc(floors, compareVersions))
	}
	return slices.MinFunc(bounds, compareVersions), true
}
