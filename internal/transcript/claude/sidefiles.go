package claude

import (
	"cmp"
	"errors"
	"io"
	"strings"

	"lore/internal/system/textfile"
	"lore/internal/text/jsonscan"
	"lore/internal/transcript"
	"lore/internal/transcript/jsonl"
)

var errSideFileTooLarge = errors.New("larger than 64 MiB")

// readJSONFile returns the bytes of a file that holds one JSON value.
func readJSONFile(path string) ([]byte, error) {
	file, info, err := jsonl.OpenRegular(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info.Size() > jsonl.MaxLine {
		return nil, errSideFileTooLarge
	}
	data, err := io.ReadAll(textfile.NewReader(file))
	if err != nil {
		return nil, err
	}
	s := jsonscan.New(data)
	s.Skip()
	return data, s.Finish()
}

func readSideFile(path string, parse func([]byte, *transcript.Batch)) (*transcript.Batch, error) {
	data, err := readJSONFile(path)
	if err != nil {
		return nil, err
	}
	batch := &transcript.Batch{}
	parse(data, batch)
	return batch, nil
}

// describeThread adds what a subagent's optional .meta.json says.
func (r *reader) describeThread() transcript.Thread {
	meta, err := readJSONFile(strings.TrimSuffix(r.path, transcriptSuffix) + metaSuffix)
	if err != nil {
		return transcript.Thread{Key: r.thread}
	}
	return transcript.Thread{
		Key: r.thread, AgentType: field(meta, "agentType").String(),
		Description: field(meta, "description").String(), CallID: field(meta, "toolUseId").String(),
	}
}

func count(object []byte, name string) int64 { return jsonscan.New(rawField(object, name)).Count() }

func parseSessionsIndex(data []byte, batch *transcript.Batch) {
	originalPath := field(data, "originalPath").String()
	s := jsonscan.New(rawField(data, "entries"))
	for range s.Items() {
		entry := s.Raw()
		str := func(name string) string { return field(entry, name).String() }
		if str("sessionId") == "" {
			continue
		}
		batch.Listings = append(batch.Listings, transcript.Listing{
			Session: str("sessionId"), Path: str("fullPath"), Project: cmp.Or(str("projectPath"), originalPath),
			Branch: str("gitBranch"), FirstPrompt: str("firstPrompt"), Summary: str("summary"),
			Created: str("created"), Modified: str("modified"),
			FileTime: int64(jsonscan.New(rawField(entry, "fileMtime")).Float()), Messages: count(entry, "messageCount"),
			Sidechain: jsonscan.New(rawField(entry, "isSidechain")).Bool(),
		})
	}
}

// parseStatsCache leaves the file's token totals out: they add up every line of a
// response, and so run about double.
func parseStatsCache(data []byte, batch *transcript.Batch) {
	life := &transcript.Lifetime{
		AsOf: field(data, "lastComputedDate").String(), FirstSession: field(data, "firstSessionDate").String(),
		Sessions: count(data, "totalSessions"), Messages: count(data, "totalMessages"),
	}
	days := jsonscan.New(rawField(data, "dailyActivity"))
	for range days.Items() {
		life.ActiveDays++
		life.ToolCalls += count(days.Raw(), "toolCallCount")
	}
	var most int64
	models := jsonscan.New(rawField(data, "modelUsage"))
	for model := range models.Fields() {
		usage := models.Raw()
		if tokens := count(usage, "inputTokens") + count(usage, "outputTokens"); tokens > most {
			most, life.FavouriteModel = tokens, text(model).String()
		}
	}
	if life.Sessions > 0 {
		batch.Lifetime = life
	}
}
