package postgres

import (
	"strings"
	"testing"
)

func TestTLSIsVerifiedBeyondLoopback(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	for _, c := range []struct {
		address, mode, host string
		isVerified          bool
	}{
		{address: "postgres://ana@db.example.com/lore", isVerified: true},
		{address: "postgres://ana@192.0.2.7:5433/lore?application_name=x", isVerified: true},
		{address: "postgres://ana@localhost:5432,db.example.com:5432/lore", isVerified: true},
		{address: "postgres://ana@localhost/lore?host=db.example.com", isVerified: true},
		{address: "postgres://ana@/lore", host: "db.example.com", isVerified: true},
		{address: "postgres://ana@localhost.example.com/lore", isVerified: true},
		{address: "postgres://ana@db.example.com/lore?sslmode=require"},
		{address: "postgres://ana@db.example.com/lore", mode: "disable"},
		{address: "postgres://ana@localhost/lore"},
		{address: "postgres://ana@127.0.0.1/lore"},
		{address: "postgres://ana@[::1]:5432/lore"},
		{address: "postgres://ana@/lore?host=/run/postgresql"},
	} {
		t.Setenv("PGSSLMODE", c.mode)
		t.Setenv("PGHOST", c.host)
		config, err := configFor(c.address)
		if err != nil {
			t.Fatal(err)
		}
		isVerified := config.TLSConfig != nil && !config.TLSConfig.InsecureSkipVerify
		for _, other := range config.Fallbacks {
			isVerified = isVerified && other.TLSConfig != nil && !other.TLSConfig.InsecureSkipVerify
		}
		if isVerified != c.isVerified {
			t.Errorf("%+v: verified is %v", c, isVerified)
		}
	}
}

func TestNoPasswordIsKeptOrShown(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	for address, want := range map[string]string{
		"postgres://ana@db/lore?sslmode=require":                  "postgres://ana@db/lore?sslmode=require",
		"postgres://ana:hunter2@db/lore":                          "postgres://ana@db/lore",
		"postgres://ana:hunter%402@db:5/lore":                     "postgres://ana@db:5/lore",
		"postgres://db/lore?user=ana&password=hunter2":            "postgres://db/lore?user=ana",
		"postgresql://ana@db/lore?sslpassword=hunter2&sslkey=a+b": "postgresql://ana@db/lore?sslkey=a+b",
		"postgres://ana:hunter 2@db/lore":                         "",
		"postgres://ana:12/hunter2@db/lore":                       "",
		"postgres://ana:12#hunter2@db/lore":                       "",
		"postgres://ana:12?hunter2@db/lore":                       "",
	} {
		got, _, err := WithoutPassword(address)
		if got != want || (err != nil) != (want == "") || err != nil && strings.Contains(err.Error(), "hunter") {
			t.Errorf("%s: got %q and %v, want %q", address, got, err, want)
		}
	}
	if _, err := configFor("postgres://ana:hunter2@db/lore?sslmode=sideways"); err == nil || strings.Contains(err.Error(), "hunter") {
		t.Errorf("got %v", err)
	}
}
