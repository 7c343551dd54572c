package zone

import (
	"testing"
	"time"
	_ "time/tzdata"
)

func TestFromTZ(t *testing.T) {
	for value, want := range map[string]string{ // in January and in July
		"Asia/Tokyo":                   "+09:00 +09:00",
		"JST-9":                        "+09:00 +09:00",
		"UTC+9":                        "-09:00 -09:00",
		"UTC0":                         "+00:00 +00:00",
		"<+0545>-5:45":                 "+05:45 +05:45",
		"CET-1CEST,M3.5.0,M10.5.0/3":   "+01:00 +02:00",
		"AEST-10AEDT,M10.1.0,M4.1.0/3": "+11:00 +10:00",
		"AST4ADT":                      "-04:00 -03:00",
		"JST":                          "refused",
		"Asia/Tokio":                   "refused",
		"+09:00":                       "refused",
		"CET-1CEST,M13.5.0,M10.5.0":    "refused",
	} {
		got := "refused"
		if zone, err := FromTZ(value); err == nil {
			got = time.Date(2026, 1, 15, 0, 0, 0, 0, zone).Format("-07:00 ") + time.Date(2026, 7, 15, 0, 0, 0, 0, zone).Format("-07:00")
		}
		if got != want {
			t.Errorf("%s gives %s, want %s", value, got, want)
		}
	}
}
