package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

const (
	daemonSearch = "lore serve: hybrid search over MCP"
	daemonAppend = "lore serve: from an append to finding it"

	// idleFor takes in one of the looks at everything that the daemon has every two minutes.
	idleFor = 125 * time.Second
)

type daemon struct{ url, token string }

func (b *bench) timeDaemon() (err error) {
	cmd := exec.Command(b.lore, "serve", "--port", "0")
	cmd.Dir, cmd.Env, cmd.Stderr = b.home, b.environment(), os.Stderr
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	defer func() {
		_, stopErr := b.output(b.lore, "serve", "stop")
		if err = errors.Join(err, stopErr, cmd.Wait()); err == nil {
			b.job(daemonSearch).peakBytes = peakMemory(cmd.ProcessState)
		}
	}()
	line, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		return err
	}
	token, err := b.output(b.lore, "serve", "token")
	if err != nil {
		return err
	}
	d := daemon{strings.TrimSpace(strings.TrimPrefix(line, "listening on ")), strings.TrimSpace(token)}
	if err := b.timeDaemonAppends(d); err != nil {
		return err
	}
	if err := b.timeDaemonSearches(d); err != nil {
		return err
	}
	before, err := cpuSeconds(cmd.Process.Pid)
	if err != nil {
		return err
	}
	time.Sleep(idleFor)
	after, err := cpuSeconds(cmd.Process.Pid)
	if err != nil {
		return err
	}
	b.idleShare = (after - before) / idleFor.Seconds()
	return nil
}

func (d daemon) search(query string) (string, error) {
	call := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"search","arguments":{"query":%q,"mode":"hybrid"}}}`, query)
	request, err := http.NewRequest(http.MethodPost, d.url+"/mcp", strings.NewReader(call))
	if err != nil {
		return "", err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + d.token}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if err != nil {
		return "", err
	}
	text := string(reply)
	if !strings.Contains(text, `"result"`) || strings.Contains(text, `"isError"`) || strings.Contains(text, "keyword only") {
		return "", errors.New("the daemon answered " + text)
	}
	return text, nil
}

func (b *bench) timeDaemonSearches(d daemon) error {
	j := b.job(daemonSearch)
	for range 5 {
		for _, question := range questions() {
			start := time.Now()
			if _, err := d.search(question); err != nil {
				return err
			}
			j.wall = append(j.wall, time.Since(start))
		}
	}
	return nil
}

func (b *bench) timeDaemonAppends(d daemon) error {
	j := b.job(daemonAppend)
	for _, word := range []string{"walrusfiddle", "ottertrumpet", "heronbanjo", "badgerflute", "voleharp"} {
		start := time.Now()
		if err := b.appendPrompt(word); err != nil {
			return err
		}
		for reply := ""; !strings.Contains(reply, "message_id="+word); {
			time.Sleep(20 * time.Millisecond)
			if time.Since(start) > time.Minute {
				return errors.New("the daemon did not find the line just appended")
			}
			var err error
			if reply, err = d.search(word); err != nil {
				return err
			}
		}
		j.wall = append(j.wall, time.Since(start))
		time.Sleep(time.Second) // for it to be embedded
	}
	return nil
}

// cpuSeconds needs Linux, which counts in hundredths of a second.
func cpuSeconds(pid int) (float64, error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0, fmt.Errorf("measuring the idle daemon needs Linux: %w", err)
	}
	const user, system = 11, 12 // after the program's name
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	inUser, err := strconv.ParseFloat(fields[user], 64)
	if err != nil {
		return 0, err
	}
	inSystem, err := strconv.ParseFloat(fields[system], 64)
	return (inUser + inSystem) / 100, err
}
