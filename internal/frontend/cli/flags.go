package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"lore/internal/answer/graph"
	"lore/internal/service"
	"lore/internal/transcript/agents"
)

// filterFlags are spelled the same on every history command.
type filterFlags struct {
	service.Filter
	since, until, zone string
}

func addFilterFlags(cmd *cobra.Command) *filterFlags {
	f, flags := &filterFlags{}, cmd.Flags()
	flags.StringVar(&f.Project, "project", "", "only this `project`: its name or path")
	addChoice(cmd, &f.Agent, "agent", "only this agent", agents.Names()...)
	flags.StringVar(&f.Branch, "branch", "", "only this git `branch`")
	flags.StringVar(&f.Session, "session", "", "only this session: its `id`, or a unique prefix")
	flags.StringVar(&f.Person, "person", "", "only this person's history: a `name`, me or all (default me for cost, else all)")
	flags.StringVar(&f.Machine, "machine", "", "only what was run on the machine of this `name`")
	flags.StringVar(&f.since, "since", "", "from this `time` on: 2026-03-14, 2026-03, yesterday, 12h, 7d, 2w, all")
	flags.StringVar(&f.until, "until", "", "up to and including this `time`")
	addZoneFlag(cmd, &f.zone)
	return f
}

func addZoneFlag(cmd *cobra.Command, zone *string) {
	cmd.Flags().StringVar(zone, "tz", "", "the time `zone` for dates, such as UTC or Europe/Paris (default local)")
}

func (f *filterFlags) parse(now time.Time) (service.Filter, error) {
	zone, err := loadZone(f.zone)
	if err != nil {
		return service.Filter{}, err
	}
	filter := f.Filter
	filter.Zone = zone
	err = filter.SetPeriod(f.since, f.until, now)
	return filter, err
}

func loadZone(name string) (*time.Location, error) {
	switch strings.ToLower(name) {
	case "", "local":
		return time.Local, nil
	case "utc":
		return time.UTC, nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil, fmt.Errorf("--tz %q is not a time zone; write a name such as UTC or America/New_York", name)
	}
	return zone, nil
}

// explainFlagError words a bad value as the flag's user would, and not as its parser does.
func explainFlagError(_ *cobra.Command, err error) error {
	bad, ok := errors.AsType[*pflag.InvalidValueError](err)
	if !ok {
		return err
	}
	name, value, remedy := bad.GetFlag().Name, strconv.Quote(bad.GetValue()), bad.Unwrap().Error()
	if strings.HasPrefix(remedy, value) {
		return fmt.Errorf("--%s %s", name, remedy)
	}
	switch bad.GetFlag().Value.Type() {
	case "bool":
		remedy = "give true or false, or the flag alone"
	case "uint16":
		remedy = "give a whole number from 0 to 65535"
	}
	return fmt.Errorf("--%s cannot be %s; %s", name, value, remedy)
}

// A count is a flag that takes a whole number.
type count int

func addCount(cmd *cobra.Command, value *int, name, usage string) {
	cmd.Flags().Var((*count)(value), name, usage)
}

func (c *count) String() string { return strconv.Itoa(int(*c)) }

func (*count) Type() string { return "int" }

func (c *count) Set(value string) error {
	n, err := strconv.ParseUint(value, 10, 31)
	if err != nil && !errors.Is(err, strconv.ErrRange) { // too many is as good as the most
		return errors.New("give a whole number, 0 or more")
	}
	*c = count(n)
	return nil
}

// A choice is a flag that takes one of a few words.
type choice[T ~string] struct {
	value   *T
	allowed []string
}

func addChoice[T ~string](cmd *cobra.Command, value *T, name, usage string, allowed ...T) {
	c := choice[T]{value: value}
	for _, word := range allowed {
		c.allowed = append(c.allowed, string(word))
	}
	cmd.Flags().Var(c, name, usage+": "+strings.Join(c.allowed, ", "))
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(c.allowed, cobra.ShellCompDirectiveNoFileComp))
}

func (c choice[T]) String() string { return string(*c.value) }

func (choice[T]) Type() string { return "word" }

func (c choice[T]) Set(word string) error {
	word = strings.ToLower(word)
	if !slices.Contains(c.allowed, word) {
		return fmt.Errorf("choose from %s", strings.Join(c.allowed, ", "))
	}
	*c.value = T(word)
	return nil
}

// addMadeFlags lets a command be narrowed to the sessions that made a commit or a pull request.
func (f *filterFlags) addMadeFlags(cmd *cobra.Command) *filterFlags {
	add := func(name, usage string, want func(string) (graph.Wanted, error)) {
		cmd.Flags().Func(name, usage, func(value string) error {
			w, err := want(value)
			f.Made = append(f.Made, w)
			return err
		})
	}
	add("commit", "only sessions that made this commit or wrote its lines: its `hash`, or the start of it", graph.WantCommit)
	add("pr", "only sessions that opened this pull request or wrote its lines: its `number` or URL", graph.WantPullRequest)
	return f
}
