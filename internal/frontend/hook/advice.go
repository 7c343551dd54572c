package hook

import (
	"io"
	"strings"

	"lore/internal/answer/deadend"
	"lore/internal/answer/search"
	"lore/internal/frontend/recall"
	"lore/internal/service/tally"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/system/project"
	"lore/internal/text/intent"
	"lore/internal/transcript"
	"lore/internal/transcript/jsonl"
)

// maySay reports whether a voice is on, here.
func (c *call) maySay(voice config.Switch) bool {
	return c.config.IsOn(voice, config.Recall) && !c.config.IgnoresDir(c.Dir)
}

// warnOfDeadEnds gives no decision, so the call goes ahead or not as it would have.
func (c *call) warnOfDeadEnds() {
	if !c.maySay(config.DeadEnds) {
		return
	}
	for _, touch := range c.Call.Files {
		if len(touch.Changes) > 0 && c.reply.Context == "" { // one warning is enough for a call
			c.warnOf(touch)
		}
	}
}

func (c *call) warnOf(touch transcript.FileTouch) {
	touch.Path = project.Join(project.Clean(c.Dir), touch.Path)
	replaced := func() string {
		if c.Call.Call.Outcome == transcript.Pending {
			return contentOf(touch.Path)
		}
		return touch.Old.Text // the file has been written
	}
	c.readStore(func(tx *store.Tx) error {
		text, id, err := recall.DeadEnd(tx, deadend.Proposal{Touch: touch, Current: replaced}, c.config.Home, c.wasSaid)
		c.tellOnce(tally.OfDeadEnds, text, id)
		return err
	})
}

// contentOf returns a small file's content, or "".
func contentOf(path string) string {
	const largest = 256 << 10
	file, info, err := jsonl.OpenRegular(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	var content strings.Builder
	if info.Size() <= largest {
		_, _ = io.Copy(&content, io.LimitReader(file, largest)) // with less of it, less is recognised
	}
	return content.String()
}

func (c *call) promptSubmitted() {
	if !c.maySay(config.PromptRecall) {
		return
	}
	prompt := search.Recognition{Prompt: c.Prompt, IsFirst: c.isFirstTime(c.Session, "prompt"), Session: c.Session, Vectors: c.peek().Vectors()}
	if !intent.StandsAlone(c.Prompt) {
		return
	}
	c.readStore(func(tx *store.Tx) error {
		text, ids, err := recall.OnPrompt(tx, prompt, c.Dir, c.wasSaid)
		c.tellOnce(tally.OfPrompts, text, ids...)
		return err
	})
}
