// Package zone reads the TZ variable in both of its forms: a zone's name, and a POSIX rule.
package zone

import (
	"encoding/binary"
	"fmt"
	"time"
)

// FromTZ returns the zone of a name such as Asia/Tokyo, or of a rule such as JST-9 or
// CET-1CEST,M3.5.0,M10.5.0/3. A rule counts hours west of UTC, so UTC+9 is behind it.
func FromTZ(value string) (*time.Location, error) {
	named, err := time.LoadLocation(value)
	if err == nil {
		return named, nil
	}
	ruled, err := time.LoadLocationFromTZData(value, fileWithRule(value))
	if err == nil {
		if abbreviation, _ := time.Now().In(ruled).Zone(); abbreviation != noRule {
			return ruled, nil
		}
	}
	return nil, fmt.Errorf("TZ is %q, which is no time zone", value)
}

// noRule is the abbreviation that the time package falls back on if it cannot read the rule.
const noRule = "?"

// fileWithRule returns a zone file (RFC 8536) that has no transitions, and so follows its footer
// at all times. The time package reads a POSIX rule only there.
func fileWithRule(rule string) []byte {
	const abbreviations = noRule + "\x00"
	block := append([]byte("TZif2"), make([]byte, 15)...)
	// The counts of UT flags, standard flags, leap seconds, transitions, time types and abbreviation bytes.
	for _, count := range []uint32{0, 0, 0, 0, 1, uint32(len(abbreviations))} {
		block = binary.BigEndian.AppendUint32(block, count)
	}
	block = append(block, make([]byte, 6)...) // the one time type: no offset, and the first abbreviation
	block = append(block, abbreviations...)
	return fmt.Appendf(nil, "%s%s\n%s\n", block, block, rule) // once for version 1, and once for version 2
}
