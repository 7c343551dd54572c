// Package loose owns the JSON values whose form varies between releases of an agent. One of an
// unexpected form is taken as absent, so that it does not cost the rest of its record.
package loose

import (
	"cmp"
	"encoding/json"
	"time"

	"lore/internal/text/jsonscan"
)

// Decode returns as much of a JSON value as fits a T. It is for what a model wrote, such as a
// call's arguments, which may be anything.
func Decode[T any](data []byte) (value T) {
	_ = json.Unmarshal(data, &value) // it carries on past a field that does not fit
	return value
}

// A Count is a number of tokens.
type Count int64

// UnmarshalJSON implements [json.Unmarshaler].
func (c *Count) UnmarshalJSON(data []byte) error {
	*c = Count(jsonscan.New(data).Count())
	return nil
}

// A Time is in Unix milliseconds, read from those or from RFC 3339.
type Time int64

// UnmarshalJSON implements [json.Unmarshaler].
func (t *Time) UnmarshalJSON(data []byte) error {
	millis := Decode[int64](data)
	if at, err := time.Parse(time.RFC3339, Decode[string](data)); err == nil {
		millis = at.UnixMilli()
	}
	*t = Time(cmp.Or(Millis(millis), int64(*t)))
	return nil
}

// Millis returns a time in Unix milliseconds, or 0 if no clock could have given it.
func Millis(millis int64) int64 {
	const endOfYear9999 = 253402300799999
	if millis < 0 || millis > endOfYear9999 {
		return 0
	}
	return millis
}
