package litellm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"lore/internal/system/price"
	"lore/internal/system/safefile"
	"lore/internal/system/textfile"
)

// URL is where LiteLLM publishes its current table.
const URL = "https://raw.githubusercontent.com/BerriAI/litellm/main/model_prices_and_context_window.json"

const (
	maxMebibytes = 32 // about six times the table's size
	timeout      = 2 * time.Minute
)

// A Result says what an update did.
type Result struct {
	AsOf    string   `json:"as_of"`
	Source  string   `json:"source"`
	File    string   `json:"file"`
	Models  int      `json:"models"`  // that the source prices
	Added   []string `json:"added"`   // those that had no published price
	Changed []string `json:"changed"` // those that had another
}

// Update reads a table from a file or a URL, and saves it at path as the updated sheet. What an
// earlier update priced and this one does not, stays. After an error nothing has changed.
func Update(ctx context.Context, current *price.Table, from, path string, now time.Time) (*Result, error) {
	data, source, err := read(ctx, from)
	if err != nil {
		return nil, err
	}
	rows, err := Convert(data, current.Published)
	if err != nil {
		return nil, fmt.Errorf("%s is not a usable price table: %w", source, err)
	}
	// A slow clock must not make the update look older than what it updates.
	asOf := max(now.UTC().Format(time.DateOnly), current.Builtin.AsOf)
	result := &Result{AsOf: asOf, Source: source, File: path, Models: len(rows), Added: []string{}, Changed: []string{}}
	isListed := map[string]bool{}
	for _, row := range rows {
		isListed[row.Key] = true
		switch before := current.Published(row.Model); {
		case before == nil:
			result.Added = append(result.Added, row.Model)
		case !row.ChargesAs(before):
			result.Changed = append(result.Changed, row.Model)
		}
	}
	for _, earlier := range current.Updated.Rows() {
		if !isListed[earlier.Key] {
			rows = append(rows, earlier)
		}
	}
	if err := save(path, asOf, source, rows); err != nil {
		return nil, err
	}
	return result, nil
}

func save(path, asOf, source string, rows []price.Row) error {
	text, err := price.FormatSheet(asOf, source, rows)
	if err != nil {
		return err
	}
	if len(text) > price.MaxSheetMebibytes<<20 {
		return fmt.Errorf("%s has too many models: %d would take over %d MiB", source, len(rows), price.MaxSheetMebibytes)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return safefile.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

// read returns a table, and a name for its source that is safe to show and to keep.
func read(ctx context.Context, from string) (data []byte, source string, err error) {
	address, err := url.Parse(from)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" {
		data, err = textfile.ReadBytes(from, maxMebibytes)
		return data, from, err
	}
	// The rest of a URL may hold a password or a token.
	source = (&url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path}).String()
	data, err = download(ctx, from)
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	if err != nil {
		return nil, source, fmt.Errorf("cannot fetch %s: %w", source, err)
	}
	return data, source, nil
}

func download(ctx context.Context, address string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Timeout: timeout}).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %s", response.Status)
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, maxMebibytes<<20+1))
	if err != nil {
		return nil, fmt.Errorf("the download was cut short: %w", err)
	}
	if len(data) > maxMebibytes<<20 {
		return nil, fmt.Errorf("it is larger than %d MiB", maxMebibytes)
	}
	return data, nil
}
