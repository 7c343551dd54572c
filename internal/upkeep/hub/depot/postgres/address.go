package postgres

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// IsAddress reports whether a place is written as the URL of a database.
func IsAddress(place string) bool {
	return strings.HasPrefix(place, "postgres://") || strings.HasPrefix(place, "postgresql://")
}

// errBadAddress does not quote the URL, as the parsers' errors would, since it may have a password.
var errBadAddress = errors.New("that is not a URL such as postgres://ana@db.example.com/lore")

// WithoutPassword returns a URL as it may be stored and shown, and whether that left anything out.
func WithoutPassword(address string) (_ string, hadOne bool, err error) {
	u, err := url.Parse(address)
	if err != nil {
		return "", false, errBadAddress
	}
	// A password with a bare / ? or # in it is read as the start of something else.
	if strings.Contains(u.Path+u.Fragment, "@") {
		return "", false, errBadAddress
	}
	if _, hadOne = u.User.Password(); hadOne {
		u.User = url.User(u.User.Username())
	}
	var kept []string
	for parameter := range strings.FieldsFuncSeq(u.RawQuery, func(r rune) bool { return r == '&' }) {
		name, _, _ := strings.Cut(parameter, "=")
		switch {
		case strings.Contains(name, "@"):
			return "", false, errBadAddress
		case strings.Contains(strings.ToLower(name), "password"):
			hadOne = true
		default:
			kept = append(kept, parameter)
		}
	}
	if !hadOne {
		return address, false, nil
	}
	u.RawQuery = strings.Join(kept, "&")
	return u.String(), true, nil
}

// configFor has TLS verified for a server on another machine, unless the user chose an sslmode.
func configFor(address string) (*pgx.ConnConfig, error) {
	u, err := url.Parse(address)
	if err != nil {
		return nil, errBadAddress
	}
	config, err := pgx.ParseConfig(address)
	if bad, ok := errors.AsType[*pgconn.ParseConfigError](err); ok {
		bad.ConnString = "the hub's URL"
	}
	if err != nil {
		return nil, err
	}
	isNear := isOnThisMachine(config.Host)
	for _, other := range config.Fallbacks {
		isNear = isNear && isOnThisMachine(other.Host)
	}
	if isNear || u.Query().Has("sslmode") || os.Getenv("PGSSLMODE") != "" {
		return config, nil
	}
	u.RawQuery = strings.TrimPrefix(u.RawQuery+"&sslmode=verify-full", "&")
	return configFor(u.String())
}

func isOnThisMachine(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || strings.HasPrefix(host, "/") || err == nil && ip.IsLoopback()
}

func connect(ctx context.Context, address string) (*pgx.Conn, error) {
	config, err := configFor(address)
	if err != nil {
		return nil, err
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 5 * time.Second
	}
	config.RuntimeParams["application_name"] = "lore"
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return nil, explainConnecting(err, config)
	}
	return conn, nil
}

// explainConnecting keeps the last of the driver's attempts, which has a line for each, and adds the remedy.
func explainConnecting(err error, config *pgx.ConnConfig) error {
	const wrongPassword = "28P01"
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == wrongPassword {
		return fmt.Errorf("%s; put the password in ~/.pgpass, readable by you alone, or in PGPASSWORD", refusal.Message)
	} else if ok {
		return errors.New(refusal.Message)
	}
	attempts := strings.Split(errors.Unwrap(err).Error(), "\n")
	cause := strings.TrimSpace(attempts[len(attempts)-1])
	if config.TLSConfig != nil && strings.Contains(strings.ToLower(cause), "tls") {
		cause += "; give the URL an sslrootcert that vouches for the server, or an sslmode"
	}
	return fmt.Errorf("cannot connect: %s", cause)
}
