// Package pgtest runs a throw-away PostgreSQL on loopback, for the end-to-end tests and the benchmark.
package pgtest

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/jackc/pgx/v5"
)

// Owner is the server's superuser. It needs no password, unless a test rewrites pg_hba.conf.
const Owner = "postgres"

// A Server is one cluster.
type Server struct {
	Data     string // its folder
	Port     int
	programs string
}

// Start makes a cluster in a new folder with the programs in another, and starts it with some lines of settings.
func Start(programs, data string, settings ...string) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &Server{Data: data, Port: listener.Addr().(*net.TCPAddr).Port, programs: programs}
	if err := listener.Close(); err != nil {
		return nil, err
	}
	args := []string{"--username", Owner, "--auth", "trust", "--encoding", "UTF8", "--no-locale", "--no-sync"}
	for _, setting := range append([]string{"listen_addresses=127.0.0.1", "unix_socket_directories=", fmt.Sprint("port=", s.Port)}, settings...) {
		args = append(args, "--set", setting)
	}
	if err := s.run("initdb", args...); err != nil {
		return nil, err
	}
	return s, s.Resume()
}

func (s *Server) run(program string, args ...string) error {
	command := append([]string{filepath.Join(s.programs, program), "--pgdata", s.Data}, args...)
	if os.Geteuid() == 0 { // PostgreSQL will not run as root, so it is shown another id for the same user
		command = append([]string{"unshare", "--map-user=65534", "--map-group=65534"}, command...)
	}
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env = []string{"PATH=/usr/bin:/bin", "HOME=" + s.Data}
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, out)
	}
	return nil
}

// Log is the path of the server's log.
func (s *Server) Log() string { return filepath.Join(s.Data, "server.log") }

// Resume starts a server that was stopped.
func (s *Server) Resume() error { return s.run("pg_ctl", "--log", s.Log(), "start") }

// Stop ends the server as a crash would.
func (s *Server) Stop() error { return s.run("pg_ctl", "--mode", "immediate", "stop") }

// URL is that of a database, for a role.
func (s *Server) URL(role, database string) string {
	return fmt.Sprintf("postgres://%s@127.0.0.1:%d/%s", role, s.Port, database)
}

// Exec runs statements, one after another, as the superuser.
func (s *Server) Exec(ctx context.Context, database string, statements ...string) (err error) {
	conn, err := pgx.Connect(ctx, s.URL(Owner, database))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, conn.Close(ctx)) }()
	for _, statement := range statements {
		if _, err := conn.Exec(ctx, statement); err != nil {
			return fmt.Errorf("%s: %w", statement, err)
		}
	}
	return nil
}
