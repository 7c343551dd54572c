package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"lore/internal/embed"
)

const (
	loreEncoder = "lore: embed 1,000 texts"
	loreEmbed   = "lore: embed the history"
	loreHybrid  = "lore: hybrid search"
)

// An onnxForm is the default model as ONNX Runtime has it.
type onnxForm struct{ name, file string }

var (
	inFloats = onnxForm{"floats", "model.onnx"}
	inBytes  = onnxForm{"int8", "model_quantized.onnx"}
)

func (f onnxForm) job(batch string) string {
	return "ONNX Runtime in " + f.name + ": embed 1,000 texts, in batches of " + batch
}

func onnxBatches() []string { return []string{"1", "8", "32"} }

func (b *bench) timeModel(o options) (err error) {
	if b.model, err = filepath.Abs(o.model); err != nil {
		return err
	}
	if !o.isQuick {
		fmt.Fprintln(os.Stderr, "embedding the history")
		if err := b.timeMeaning(); err != nil {
			return err
		}
	}
	// Last, since the model swells this process, whose peak memory Linux passes on to its children.
	for range o.rounds {
		if err := b.timeEncoders(); err != nil {
			return err
		}
	}
	return nil
}

func questions() []string {
	return []string{
		"the socket kept dropping", "what did we do about the error in the test file", "why is the build slow", "permission",
		"how do I run the code and check that it works", "undo the last release", "tokenizer", "which database did we choose",
	}
}

// timeEncoders gives both the same texts and cores. Loading the model is left out, and
// tokenizing is not.
func (b *bench) timeEncoders() error {
	rows, err := b.query(`SELECT DISTINCT substr(text, 1, 600) FROM messages WHERE type IN ('prompt', 'reply') LIMIT 1000`)
	if err != nil {
		return err
	}
	model, err := embed.Open(b.model)
	if err != nil {
		return err
	}
	var texts []string
	for _, row := range rows[1:] {
		texts = append(texts, row[0])
	}
	if _, err := model.Embed(context.Background(), []embed.Passage{model.Whole("warm up")}, 1, nil); err != nil {
		return err
	}
	start, passages := time.Now(), make([]embed.Passage, len(texts))
	for i, text := range texts {
		passages[i] = model.Whole(text)
	}
	if _, err := model.Embed(context.Background(), passages, runtime.NumCPU(), nil); err != nil {
		return err
	}
	b.job(loreEncoder).wall = append(b.job(loreEncoder).wall, time.Since(start))
	b.tokens = 0
	for _, p := range passages {
		b.tokens += len(p.Tokens)
	}
	for _, form := range []onnxForm{inFloats, inBytes} {
		for _, batch := range onnxBatches() {
			if err := b.timeONNX(texts, form, batch); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *bench) timeONNX(texts []string, form onnxForm, batch string) error {
	input, err := json.Marshal(texts)
	if err != nil {
		return err
	}
	cmd := exec.Command(filepath.Join(b.onnx, "venv", "bin", "python"), filepath.Join(b.onnx, "onnx_peer.py"), b.onnx, strconv.Itoa(runtime.NumCPU()), batch, form.file)
	cmd.Env, cmd.Stdin, cmd.Stderr = b.environment(), bytes.NewReader(input), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("running ONNX Runtime: %w", err)
	}
	var result struct{ Seconds float64 }
	if err := json.Unmarshal(out, &result); err != nil {
		return fmt.Errorf("running ONNX Runtime: %w", err)
	}
	j := b.job(form.job(batch))
	j.wall, j.peakBytes = append(j.wall, time.Duration(result.Seconds*float64(time.Second))), max(j.peakBytes, peakMemory(cmd.ProcessState))
	return nil
}

// timeMeaning runs once, after the rounds, since embedding a gigabyte takes minutes.
func (b *bench) timeMeaning() (err error) {
	b.usesModel = true
	if _, err := b.time(loreEmbed, b.lore, "embed"); err != nil {
		return err
	}
	if b.job(loreEmbed).indexBytes, _, err = measureFolder(b.loreHome()); err != nil {
		return err
	}
	for range 3 {
		for _, question := range questions() {
			out, err := b.time(loreHybrid, b.lore, "search", "--json", question)
			if err != nil {
				return err
			}
			if !strings.Contains(out, `"mode": "hybrid"`) {
				return errors.New("the search was not hybrid")
			}
		}
	}
	return b.timeDaemon()
}

func (b *bench) encoderTargets() []target {
	best := func(form onnxForm) float64 {
		ms := math.Inf(1)
		for _, batch := range onnxBatches() {
			ms = min(ms, b.ms(form.job(batch)))
		}
		return ms
	}
	return []target{
		{"Time to embed", b.ms(loreEncoder) / best(inFloats), 0.333, 0.2, "× ONNX Runtime in floats"},
		{"Time to embed", b.ms(loreEncoder) / best(inBytes), 1, 0.5, "× ONNX Runtime in int8"},
	}
}

func (b *bench) meaningTargets() []target {
	return []target{
		{"Peak memory of embedding", float64(b.job(loreEmbed).peakBytes) / 1e6, 300, 150, "MB"},
		{"Hybrid search", 1000 * median(b.job(loreHybrid).wall).Seconds(), 100, 75, "ms"},
		{"Hybrid search in the daemon", 1000 * median(b.job(daemonSearch).wall).Seconds(), 30, 15, "ms"},
		{"From an append to the daemon's finding it", median(b.job(daemonAppend).wall).Seconds(), 2, 0.5, "s"},
		{"The idle daemon", 100 * b.idleShare, 0.5, 0.1, "% of a core"},
	}
}
